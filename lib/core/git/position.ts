/** Where a branch stands against its base. */
import { refusal } from "../refusals.ts";
import type { Git } from "./git.ts";
import { remotesOf } from "./remote.ts";
import { commitOf, currentBranch, defaultBranch, withoutRemote } from "./repository.ts";

const MAX_COMMITS_LISTED = 100;
const MAX_SUBJECT_LENGTH = 200;

export interface Position {
  head: string;
  /** Null when HEAD is detached. */
  branch: string | null;
  /** Where the branch is pushed. */
  remote: string | null;
  /** Where the base comes from. */
  baseRemote: string | null;
  /** The base's name, without a remote's. */
  base: string;
  /** The local base branch's commit, if the base is one. */
  localBase: string | null;
  /** The base's commits: the owner's and the remote's, as either may be ahead. */
  tips: string[];
}

export interface Commits {
  commits: { id: string; subject: string }[];
  /** Commits beyond the ones listed. */
  moreCommits: number;
}

/** A base that has been deleted gives way to the default branch. */
export async function positionOf(git: Git, baseName: string): Promise<Position> {
  const branch = await currentBranch(git);
  const { push: remote = null, base: baseRemote = null } = await remotesOf(git, branch) ?? {};
  const base = withoutRemote(withoutRemote(baseName, baseRemote), remote);
  const [head, localBase, upstream] = await Promise.all([
    commitOf(git, "HEAD"),
    commitOf(git, `refs/heads/${base}`),
    baseRemote && commitOf(git, `refs/remotes/${baseRemote}/${base}`),
  ]);
  if (!head) throw refusal("no-commit");
  const found = localBase || upstream ? [localBase, upstream] : [await commitOf(git, baseName)];
  const tips = [...new Set(found.flatMap((commit) => commit || []))];
  if (tips.length > 0) return { head, branch, remote, baseRemote, base, localBase, tips };
  const fallback = await defaultBranch(git);
  if (fallback.name === baseName) throw refusal("no-base");
  return positionOf(git, fallback.name);
}

export async function mergeBaseOf(git: Git, { head, tips }: Position): Promise<string> {
  const commit = await git.text(["merge-base", head, ...tips], { alsoAccept: 1 });
  if (!commit) throw refusal("no-merge-base");
  return commit;
}

export async function countCommits(git: Git, from: string[], without: string[]): Promise<number> {
  return Number(await git.text(["rev-list", "--count", ...from, "--not", ...without, "--"]));
}

/** The commits of `head` that none of `without` has, newest first. */
export async function listCommits(git: Git, head: string, without: string[]): Promise<Commits> {
  const most = `--max-count=${MAX_COMMITS_LISTED}`;
  const [count, lines] = await Promise.all([
    countCommits(git, [head], without),
    git.list(["log", "-z", "--format=%h %s", most, head, "--not", ...without, "--"]),
  ]);
  const commits = lines.map((line) => ({
    id: line.slice(0, line.indexOf(" ")),
    subject: line.slice(line.indexOf(" ") + 1).slice(0, MAX_SUBJECT_LENGTH),
  }));
  return { commits, moreCommits: count - commits.length };
}
