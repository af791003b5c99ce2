/** The remote's copy of an agent's branch. For a fork's pull request, that is the fork's branch. */
import type { Git } from "../../core/git/git.ts";
import { remotesOf } from "../../core/git/remote.ts";
import { fetchRef } from "../../core/git/repository.ts";
import { type AgentRecord, pullRequestIn } from "../../core/store/agent_records.ts";
import { isOpen } from "../../core/git/pull_request.ts";
import { isRefusal } from "./refusals.ts";

const FETCH_TIMEOUT_MS = 20_000;

export interface Upstream {
  /** It is fetched `from` a ref of that remote's `to` one here, which git knows by `name`. */
  remote: string;
  from: string;
  to: string;
  name: string;
}

/** Once that pull request is merged or closed, the branch is like any other. */
export function openForkPull(record: AgentRecord): number | null {
  const known = pullRequestIn(record);
  return known?.number === record.forkPull && isOpen(known) ? record.forkPull : null;
}

export async function upstreamOf(
  git: Git,
  record: AgentRecord,
  branch: string | null,
): Promise<Upstream | null> {
  const remotes = await remotesOf(git, branch);
  if (!remotes || !branch) return null;
  const pull = openForkPull(record);
  return pull ? pullRef(remotes.base, pull) : copyOf(remotes.push, `heads/${branch}`, branch);
}

/** Where GitHub keeps a pull request's commit, whatever becomes of its branch. */
export function pullRef(remote: string, number: number): Upstream {
  return copyOf(remote, `pull/${number}/head`, `pull/${number}`);
}

function copyOf(remote: string, ref: string, as: string): Upstream {
  return {
    remote,
    from: `refs/${ref}`,
    to: `refs/remotes/${remote}/${as}`,
    name: `${remote}/${as}`,
  };
}

/** Says whether the remote has it. */
export function fetchUpstream(git: Git, upstream: Upstream): Promise<boolean> {
  return fetchRef(git, { ...upstream, timeoutMs: FETCH_TIMEOUT_MS }).then(() => true, (error) => {
    if (!isRefusal(error, "no-such-branch")) throw error;
    return false;
  });
}
