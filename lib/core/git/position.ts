/** Where a branch stands against its base. */
import { refusal } from "../refusals.ts";
import type { Git } from "./git.ts";
import { goneAt } from "./gone.ts";
import { type Landed, landedWork } from "./landed.ts";
import { formerBase } from "./own_work.ts";
import { remotesOf, splitRemote } from "./remote.ts";
import { commitOf, currentBranch, defaultBranch, remoteOfBase } from "./repository.ts";

const MAX_COMMITS_LISTED = 100;
const MAX_SUBJECT_LENGTH = 200;

/** What was recorded as a branch began. */
export interface Beginning {
  base: string;
  /** The newest commit that it had from the base then, if that is known. */
  startCommit: string | null;
  /** Null for a branch that was there before. */
  madeBranch: string | null;
  /** What GitHub has said of a merge since, as in an agent's record. */
  landed?: string | null;
}

export interface Position {
  head: string;
  /** Null when HEAD is detached. */
  branch: string | null;
  /** Where the branch is pushed. */
  remote: string | null;
  /** Where the base comes from. Null for a tag or a commit. */
  baseRemote: string | null;
  /** The base's name, without a remote's. */
  base: string;
  /** The local base branch's commit, if the base is one. */
  localBase: string | null;
  /** The base's commits: the owner's and the remote's, as either may be ahead. */
  tips: string[];
  /** The default branch's name, if that has taken the place of a base that is gone. */
  newBase: string | null;
  /** The tips, and the default branch's where that is not its own work either. */
  present: string[];
  /** The tips, and more commits that are not its own work. What these do not reach, is. */
  others: string[];
  /** Its earlier work, if the base has that by a squash. `others` reach it. */
  landed: Landed | null;
}

export interface Commits {
  commits: { id: string; subject: string }[];
  /** Commits beyond the ones listed. */
  moreCommits: number;
}

type BaseNow = Pick<Position, "base" | "baseRemote" | "localBase" | "tips"> & {
  refs: string[];
  /** Whether its remote has lost it, though a copy is left here. */
  isGone: boolean;
};

/** A base that has been deleted, here or on its remote, gives way to the default branch. */
export async function positionOf(git: Git, began: Beginning): Promise<Position> {
  const [head, branch, named, start, fallback] = await Promise.all([
    commitOf(git, "HEAD"),
    currentBranch(git),
    baseNow(git, began.base),
    began.startCommit && commitOf(git, began.startCommit),
    defaultBranch(git),
  ]);
  if (!head) throw refusal("no-commit");
  const remotes = await remotesOf(git, branch);
  const isDefault = fallback.branch === named.base && named.baseRemote === (remotes?.base ?? null);
  const main = isDefault ? named : await baseNow(git, fallback.name);
  const isReplaced = !isDefault && (named.isGone || named.tips.length === 0);
  const { refs: _, isGone: __, ...base } = isReplaced ? main : named;
  const refs = [...named.refs, ...isReplaced ? main.refs : []];
  if (base.tips.length === 0) throw refusal("no-base");
  const present = [...base.tips];
  const known = new Set([...base.tips, ...named.tips, ...start ? [start] : []]);
  // Of a branch that was there before, nothing shows which commits were made for it.
  if (began.madeBranch !== null && branch !== base.base) {
    // A base is often squashed into the default branch, and what was built on it is moved there.
    if (!fallback.isGuess && branch !== main.base) present.push(...main.tips);
    for (const tip of present) known.add(tip);
    for (const commit of await formerBase(git, { head, refs, known: [...known] })) {
      known.add(commit);
    }
  }
  const landed = await landedWork(git, { head, tips: base.tips, told: began.landed?.split(" ") });
  if (landed) known.add(landed.commit);
  return {
    ...base,
    landed,
    head,
    branch,
    remote: remotes?.push ?? null,
    newBase: isReplaced ? fallback.name : null,
    present,
    others: [...known],
  };
}

export async function baseNow(git: Git, name: string): Promise<BaseNow> {
  const split = splitRemote(git, name.replace(/^refs\/(heads|remotes)\//, ""));
  const base = split.branch;
  const baseRemote = split.remote ?? await remoteOfBase(git, base);
  const both = [`refs/heads/${base}`, ...baseRemote ? [`refs/remotes/${baseRemote}/${base}`] : []];
  const [lastSeen, commits] = await Promise.all([
    baseRemote && goneAt(git, baseRemote, base),
    Promise.all(both.map((ref) => commitOf(git, ref))),
  ]);
  // A copy that has moved since was fetched or pushed, so the branch is back.
  const isGone = Boolean(lastSeen) && (commits[1] ?? lastSeen) === lastSeen;
  const refs = both.filter((_, index) => commits[index]);
  const found = refs.length > 0 ? commits : [await commitOf(git, name)];
  const tips = [...new Set(found.flatMap((commit) => commit || []))];
  return {
    base,
    baseRemote: refs.length > 0 ? baseRemote : null,
    localBase: commits[0],
    tips,
    refs,
    isGone,
  };
}

/** What git calls one of the `tips`: the owner's branch, or the remote's copy. */
export function nameOfTip({ base, baseRemote, localBase }: Position, tip: string): string {
  return baseRemote && tip !== localBase ? `${baseRemote}/${base}` : base;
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
