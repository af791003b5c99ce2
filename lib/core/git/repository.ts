import { existsSync } from "node:fs";
import { isRefusal, refusal, REFUSALS } from "../refusals.ts";
import { type Git, REMOTE_CAUSES } from "./git.ts";
import { remotes, remotesOf } from "./remote.ts";

/** How long a fetch waits for another that is writing the same ref. */
const REF_LOCK_TIMEOUT_MS = 2000;
const MAX_BRANCHES_LISTED = 2000;

export interface Base {
  name: string;
  commit: string;
}

/** Git in a repository inside this one. Null if there is none at `path`, or a link leads to it. */
export async function innerRepository(git: Git, path: string): Promise<Git | null> {
  const folder = `${git.folder}/${path}`;
  const isInside = existsSync(`${folder}/.git`) && await Deno.realPath(folder) === folder;
  return isInside ? git.at(folder) : null;
}

export function commitOf(git: Git, revision: string): Promise<string | null> {
  return git.ask(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
}

async function refs(git: Git, ...args: string[]): Promise<string[]> {
  const text = await git.text(["for-each-ref", "--format=%(refname)", ...args]);
  return text.split("\n").filter(Boolean);
}

export async function localBranches(git: Git): Promise<string[]> {
  return (await refs(git, "refs/heads")).map((ref) => ref.slice("refs/heads/".length));
}

/** The most recently committed to first. */
export async function branchNames(git: Git): Promise<string[]> {
  const newestFirst = await refs(git, "--sort=-committerdate", "refs/heads", "refs/remotes");
  return newestFirst.filter((ref) => !ref.endsWith("/HEAD"))
    .slice(0, MAX_BRANCHES_LISTED).map((ref) => ref.replace(/^refs\/\w+\//, ""));
}

export async function currentBranch(git: Git, head = "HEAD"): Promise<string | null> {
  return (await git.ask(["symbolic-ref", "--quiet", head]))?.match(/^refs\/heads\/(.+)/)?.[1] ??
    null;
}

/**
 * The default branch of the remote that pull requests go to, as it was last seen. The owner's own
 * copy comes before the remote's. `branch` is its name without a remote's. If nothing names one, it
 * is a guess: whatever the main checkout is on. With `isOwners` it is never a remote's copy, whose
 * commits the owner may not have seen.
 */
export async function defaultBranch(
  git: Git,
  { isOwners = false } = {},
): Promise<Base & { branch: string; isGuess?: true }> {
  const found = await remotesOf(git);
  for (const remote of new Set(found ? [found.base, found.push] : [])) {
    const branch = await remoteHead(git, remote);
    const refs = [`heads/${branch}`, ...isOwners ? [] : [`remotes/${remote}/${branch}`]];
    for (const ref of branch ? refs : []) {
      const commit = await commitOf(git, `refs/${ref}`);
      if (commit) return { name: ref.replace(/^\w+\//, ""), branch: branch!, commit };
    }
  }
  for (const name of [git.setting("init.defaultbranch"), "main", "master"]) {
    const commit = name && await commitOf(git, `refs/heads/${name}`);
    if (commit) return { name, branch: name, commit };
  }
  const commit = await commitOf(git, "main-worktree/HEAD");
  if (!commit) throw refusal("no-commit");
  const name = await currentBranch(git, "main-worktree/HEAD") ?? commit;
  return { name, branch: name, commit, isGuess: true };
}

/** The branch that the remote had as its default when it was last asked. */
export async function remoteHead(git: Git, remote: string): Promise<string | null> {
  const prefix = `refs/remotes/${remote}/`;
  const ref = await git.ask(["symbolic-ref", "--quiet", `${prefix}HEAD`]);
  return ref?.startsWith(prefix) ? ref.slice(prefix.length) : null;
}

/** Renews the remote-tracking copy of one branch. No local branch or tag is touched. */
export function fetchBranch(
  git: Git,
  { remote, branch, timeoutMs }: { remote: string; branch: string; timeoutMs?: number },
): Promise<void> {
  return fetchRef(git, {
    remote,
    from: `refs/heads/${branch}`,
    to: `refs/remotes/${remote}/${branch}`,
    timeoutMs,
  });
}

export async function fetchRef(
  git: Git,
  { remote, from, to, timeoutMs }: { remote: string; from: string; to: string; timeoutMs?: number },
): Promise<void> {
  const only = [
    "--no-tags",
    "--no-prune",
    "--no-recurse-submodules",
    "--no-write-fetch-head",
    "--refmap=",
  ];
  const fetch = () =>
    git.text(["fetch", "--quiet", ...only, "--", remote, `+${from}:${to}`], {
      timeoutMs,
      config: [["core.filesRefLockTimeout", String(REF_LOCK_TIMEOUT_MS)]],
      causes: [
        [/couldn't find remote ref|not our ref/, REFUSALS["no-such-branch"]],
        [/but expected|incorrect old value|reference already exists/, REFUSALS["branch-moved"]],
        ...REMOTE_CAUSES,
      ],
    });
  await fetch().catch((error) => {
    // Another fetch wrote the ref first.
    if (isRefusal(error, "branch-moved")) return fetch();
    throw error;
  });
}

export async function isAncestor(git: Git, older: string, newer: string): Promise<boolean> {
  return await git.ask(["merge-base", "--is-ancestor", older, newer]) !== null;
}

/** The remote whose copy of `branch` is the base: where pull requests go, unless only another has it. */
export async function remoteOfBase(git: Git, branch: string): Promise<string | null> {
  const found = await remotesOf(git);
  if (!found) return null;
  const tracked = remotes(git).find((name) => name === git.setting(`branch.${branch}.remote`));
  const other = tracked ?? found.push;
  if (other === found.base) return other;
  const has = (remote: string) => commitOf(git, `refs/remotes/${remote}/${branch}`);
  // Once any of its branches has been fetched, a missing copy means that it lacks this one.
  const lacks = !await has(found.base) && await remoteHead(git, found.base);
  return lacks && await has(other) ? other : found.base;
}
