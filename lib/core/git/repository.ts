import { existsSync } from "node:fs";
import { refusal, REFUSALS } from "../refusals.ts";
import { type Git, REMOTE_CAUSES } from "./git.ts";
import { remotesOf } from "./remote.ts";

/** How long a new agent waits for the remote before it starts from what was last fetched. */
const FETCH_TIMEOUT_MS = 5000;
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

export async function currentBranch(git: Git): Promise<string | null> {
  return (await git.ask(["symbolic-ref", "--quiet", "HEAD"]))?.match(/^refs\/heads\/(.+)/)?.[1] ??
    null;
}

/**
 * The default branch of the remote that pull requests go to, as it was last seen. The owner's own
 * copy comes before the remote's. `branch` is its name without a remote's.
 */
export async function defaultBranch(git: Git): Promise<Base & { branch: string }> {
  const remotes = await remotesOf(git);
  for (const remote of new Set(remotes ? [remotes.base, remotes.push] : [])) {
    const branch = await remoteHead(git, remote);
    for (const ref of branch ? [`heads/${branch}`, `remotes/${remote}/${branch}`] : []) {
      const commit = await commitOf(git, `refs/${ref}`);
      if (commit) return { name: ref.replace(/^\w+\//, ""), branch: branch!, commit };
    }
  }
  for (const name of [git.setting("init.defaultbranch"), "main", "master"]) {
    const commit = name && await commitOf(git, `refs/heads/${name}`);
    if (commit) return { name, branch: name, commit };
  }
  const commit = await commitOf(git, "HEAD");
  if (!commit) throw refusal("no-commit");
  const name = await currentBranch(git) ?? commit;
  return { name, branch: name, commit };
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
  await git.text(["fetch", "--quiet", ...only, "--", remote, `+${from}:${to}`], {
    timeoutMs,
    causes: [[/couldn't find remote ref/, REFUSALS["no-such-branch"]], ...REMOTE_CAUSES],
  });
}

export async function isAncestor(git: Git, older: string, newer: string): Promise<boolean> {
  return await git.ask(["merge-base", "--is-ancestor", older, newer]) !== null;
}

/** The default branch, or its upstream if that has only moved ahead. */
export async function freshBase(git: Git, local: Base): Promise<Base> {
  const remote = (await remotesOf(git))?.base;
  if (!remote) return local;
  const branch = withoutRemote(local.name, remote);
  // Offline, what was last fetched will do.
  await fetchBranch(git, { remote, branch, timeoutMs: FETCH_TIMEOUT_MS }).catch(() => {});
  const commit = await commitOf(git, `refs/remotes/${remote}/${branch}`);
  const isAhead = commit && commit !== local.commit && await isAncestor(git, local.commit, commit);
  return isAhead ? { name: `${remote}/${branch}`, commit } : local;
}

export function withoutRemote(name: string, remote: string | null): string {
  return remote && name.startsWith(`${remote}/`) ? name.slice(remote.length + 1) : name;
}
