/** The commits that a branch has from its base, and that the base has since lost. */
import type { Git } from "./git.ts";
import { formerBase } from "./own_work.ts";
import type { Commits, Position } from "./position.ts";
import { commitOf } from "./repository.ts";

const MAX_COMMITS_SEARCHED = 10_000;

export interface Dropped {
  /** Whole ids, newest first. */
  ids: string[];
  /** Those whose change the base does not have in another commit, as it does after a rebase. */
  unmatched: string[];
}

/** What the remote's copy has lost counts even while the owner's own copy still has it. */
export async function droppedCommits(git: Git, position: Position): Promise<Dropped> {
  const { head, base, baseRemote, tips, present, others, landed } = position;
  const ids = async (...args: string[]) =>
    (await git.text(["rev-list", `--max-count=${MAX_COMMITS_SEARCHED}`, ...args, "--"]))
      .split("\n").filter(Boolean);
  const between = async (now: string[], once: string[]) => {
    if (once.every((commit) => now.includes(commit))) return [];
    const [all, rest] = await Promise.all([
      ids(head, "--not", ...now),
      ids(head, "--not", ...now, ...once),
    ]);
    return [...new Set(all).difference(new Set(rest))];
  };
  const found = new Set(await between([...present, ...landed ? [landed.commit] : []], others));
  const ref = `refs/remotes/${baseRemote}/${base}`;
  const theirs = baseRemote && await commitOf(git, ref);
  if (theirs) {
    // A clone logs no first value. Git keeps it only as what the oldest entry replaced.
    const first = await commitOf(git, `${ref}@{${(await ids("--walk-reflogs", ref)).length}}`)
      .catch(() => null);
    const earlier = first ? [first] : [];
    const once = await formerBase(git, { head, refs: [ref], known: [theirs], earlier });
    for (const id of await between([theirs], once)) found.add(id);
  }
  if (found.size === 0) return { ids: [], unmatched: [] };
  let unmatched = found;
  for (const tip of tips) {
    const copied = await git.text(["cherry", tip, head]);
    unmatched = unmatched.difference(new Set(copied.match(/(?<=^- )\w+/gm)));
  }
  return { ids: [...found], unmatched: [...unmatched] };
}

/** Sets the dropped ones apart from the other `commits`, which are all that `without` lack. */
export async function withDropped(
  git: Git,
  position: Position,
  { commits, moreCommits }: Commits,
  without: string[],
): Promise<{ commits: Commits; dropped: Commits }> {
  const { ids } = await droppedCommits(git, position);
  const moving = ids.length === 0 ? [] : (await git.text(
    ["rev-list", `--max-count=${MAX_COMMITS_SEARCHED}`, position.head, "--not", ...without, "--"],
  )).split("\n");
  const wanted = [...new Set(moving).intersection(new Set(ids))];
  const isDropped = ({ id }: { id: string }) => wanted.some((whole) => whole.startsWith(id));
  const listed = commits.filter(isDropped);
  const unlisted = wanted.length - listed.length;
  return {
    commits: {
      commits: commits.filter((commit) => !isDropped(commit)),
      moreCommits: moreCommits - unlisted,
    },
    dropped: { commits: listed, moreCommits: unlisted },
  };
}
