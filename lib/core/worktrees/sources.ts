/** What a new agent works on: a fresh branch, an existing one, a pull request or a worktree. */
import type { Git } from "../git/git.ts";
import {
  type Base,
  commitOf,
  defaultRemote,
  fetchBranch,
  fetchRef,
  freshBase,
  isAncestor,
  remotes,
  withoutRemote,
} from "../git/repository.ts";
import { checkouts } from "../git/worktree.ts";
import type { Source } from "../../apps/daemon/api.ts";
import { Refusal } from "../refusals.ts";
import { GitHub } from "../git/github.ts";

export interface Origin {
  /** The name of what its changes are compared with. */
  base: string;
  /** Where its branch starts, or is now. */
  commit: string;
  /** Without one, Pond names a new branch. With `tracks`, it is made as that remote's copy. */
  branch?: { name: string; tracks?: string };
  adopted?: string;
  title?: string;
  /** Code from a fork or a friend gets neither the owner's included files nor an unasked setup. */
  isForeign?: boolean;
}

export async function originOf(
  project: Git,
  /** The default branch. */
  usual: Base,
  request: Source & { base?: string; foreignCommit?: string },
): Promise<Origin> {
  const { branch, pullRequest, adopt } = request;
  if ([branch, pullRequest, adopt].filter((source) => source !== undefined).length > 1) {
    throw new Refusal("one-source");
  }
  let { name: base, commit } = usual;
  if (request.base !== undefined) {
    const named = await commitOf(project, request.base) ??
      await commitOf(project, `refs/remotes/${defaultRemote(project)}/${request.base}`);
    if (!named) throw new Refusal("no-base");
    commit = named;
    base = /^HEAD\b/.test(request.base) ? commit : request.base;
  }
  if (request.foreignCommit) return { base, commit: request.foreignCommit, isForeign: true };
  if (adopt !== undefined) return { base, ...await worktreeAt(project, adopt) };
  if (branch !== undefined) return { base, ...await existingBranch(project, branch) };
  if (pullRequest !== undefined) {
    const origin = await fromPullRequest(project, pullRequest);
    return request.base === undefined ? origin : { ...origin, base };
  }
  if (request.base === undefined) ({ name: base, commit } = await freshBase(project, usual));
  return { base, commit };
}

async function worktreeAt(project: Git, path: string): Promise<Omit<Origin, "base">> {
  const adopted = await Deno.realPath(path).catch(() => null);
  const found = (await checkouts(project)).find(({ path, isMain }) => path === adopted && !isMain);
  const commit = found && await commitOf(project, `refs/heads/${found.branch}`);
  if (!found || !commit) throw new Refusal("not-adoptable");
  return { commit, adopted: found.path, branch: { name: found.branch }, title: found.branch };
}

/** A local branch is taken as it is. Only one that the owner lacks is fetched. */
async function existingBranch(project: Git, given: string): Promise<Omit<Origin, "base">> {
  const remote = remotes(project).find((name) => given.startsWith(`${name}/`)) ??
    defaultRemote(project);
  for (const name of [given, withoutRemote(given, remote)]) {
    const commit = await commitOf(project, `refs/heads/${name}`);
    if (commit) return { commit, branch: { name }, title: name };
  }
  if (!remote) throw new Refusal("no-such-branch");
  const name = withoutRemote(given, remote);
  const failure = await fetchBranch(project, { remote, branch: name }).catch((error) => error);
  const commit = await commitOf(project, `refs/remotes/${remote}/${name}`);
  if (!commit) throw failure ?? new Refusal("no-such-branch");
  return { commit, branch: { name, tracks: remote }, title: name };
}

async function fromPullRequest(project: Git, number: number): Promise<Origin> {
  const github = await GitHub.of(project);
  if (!github) throw new Refusal(defaultRemote(project) ? "not-github" : "no-remote");
  const { title, head, base, isOurs } = await github.describe(number);
  const remote = github.baseRemote;
  await fetchBranch(project, { remote, branch: base }).catch(() => {});
  if (isOurs) {
    const pushRemote = defaultRemote(project)!;
    await fetchBranch(project, { remote: pushRemote, branch: head });
    const origin = await existingBranch(project, head);
    const theirs = `refs/remotes/${pushRemote}/${head}`;
    // A local branch that lacks the pull request's newest commits would show other code.
    if (!await isAncestor(project, theirs, origin.commit)) throw new Refusal("branch-behind");
    return { ...origin, base, title };
  }
  const to = `refs/remotes/${remote}/pull/${number}`;
  await fetchRef(project, { remote, from: `refs/pull/${number}/head`, to });
  const commit = await commitOf(project, to);
  if (!commit) throw new Refusal("no-such-pull-request");
  return { base, commit, title, isForeign: true };
}
