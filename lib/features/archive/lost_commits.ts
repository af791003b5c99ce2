import type { Agent } from "../../core/agents/agent.ts";
import type { Git } from "../../core/git/git.ts";
import { positionOf } from "../../core/git/position.ts";
import { commitOf } from "../../core/git/repository.ts";
import { remoteCopies } from "./on_remote.ts";

const MAX_COMMITS = 10_000;

export interface LostCommits {
  commits: string[];
  /** Commits that only a remote had, when that remote does not answer. */
  unconfirmed: string[];
  /** Commits that were amended, reset away or made on no branch. */
  leftBehind: string[];
}

/** `branch` goes with the agent, so it keeps nothing. */
export async function lostCommits(
  project: Git,
  { agent, branch, heads, earlier }: {
    agent: Agent;
    branch: string | null;
    heads: string[];
    earlier: string[];
  },
): Promise<LostCommits> {
  const log = (from: string[], without: string[], format = "%h %s") =>
    from.length === 0 ? Promise.resolve([]) : project.list([
      ...["log", "-z", `--format=${format}`, `--max-count=${MAX_COMMITS}`, ...from, "--not"],
      ...(branch ? [`--exclude=${branch}`] : []),
      ...["--branches", "--tags", ...without, "--"],
    ]);
  // What the base has is not the agent's to lose, so no remote is asked about that.
  const { base, baseRemote: remote } = await positionOf(project, agent.record);
  const fromBase = remote ? await commitOf(project, `refs/remotes/${remote}/${base}`) : null;
  const safe = fromBase ? [fromBase] : [];
  const own = await log([...heads, ...earlier], safe, "%H");
  const { confirmed, unconfirmed } = await remoteCopies(project, own, [base]);
  safe.push(...confirmed);
  const commits = await log(heads, [...safe, ...unconfirmed]);
  return {
    commits,
    unconfirmed: [...new Set(await log(heads, safe)).difference(new Set(commits))],
    leftBehind: await log(earlier, [...heads, ...safe]),
  };
}

/** A submodule's commits came from its remote, unless they were made here. */
export async function isPushed(inner: Git): Promise<boolean> {
  const pushes = ["log", "--walk-reflogs", "--remotes", "--grep-reflog=by push", "--format=%gD"];
  const pushedTo = (await inner.text(pushes)).match(/^.+(?=@\{)/gm) ?? [];
  const fetched = [
    ...pushedTo.map((ref) => `--exclude=${ref.replace(/^refs\/remotes\//, "")}`),
    "--remotes",
  ];
  const beyond = (without: string[]) =>
    inner.text([
      "rev-list",
      `--max-count=${MAX_COMMITS}`,
      "HEAD",
      "--branches",
      "--not",
      ...without,
      "--",
    ]);
  const own = await beyond(fetched);
  if (own === "" || pushedTo.length === 0) return own === "";
  const { confirmed } = await remoteCopies(inner, own.split("\n"));
  return await beyond([...fetched, ...confirmed]) === "";
}
