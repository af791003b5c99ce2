import { existsSync } from "node:fs";
import { refusal, REFUSALS } from "../refusals.ts";
import { type Git, REMOTE_CAUSES } from "./git.ts";

/** How long a new agent waits for the remote before it starts from what was last fetched. */
const FETCH_TIMEOUT_MS = 5000;
const MAX_BRANCHES_LISTED = 2000;

export interface Base {
  name: string;
  commit: string;
}

/** The main checkout, or the bare repository, that a folder or linked worktree belongs to. */
export async function projectFolder(git: Git): Promise<string> {
  const [{ own, common }, top] = await Promise.all([
    git.folders(),
    git.ask(["rev-parse", "--show-toplevel"]),
  ]);
  return top && own === common ? Deno.realPath(top) : common.replace(/\/\.git$/, "");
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

export function remotes(git: Git): string[] {
  return git.config.flatMap(({ key }) => key.match(/^remote\.(\w[\w.-]*)\.url$/)?.[1] ?? []);
}

export function defaultRemote(git: Git): string | null {
  const names = remotes(git);
  return names.includes("origin") ? "origin" : names[0] ?? null;
}

export async function currentBranch(git: Git): Promise<string | null> {
  return (await git.ask(["symbolic-ref", "--quiet", "HEAD"]))?.match(/^refs\/heads\/(.+)/)?.[1] ??
    null;
}

/** The project's default branch as the owner has it: their own copy, before any remote's. */
export async function defaultBranch(git: Git): Promise<Base> {
  const remote = defaultRemote(git);
  const prefix = `refs/remotes/${remote}/`;
  const remoteHead = remote && await git.ask(["symbolic-ref", "--quiet", `${prefix}HEAD`]);
  const defaultBase = [git.setting("init.defaultbranch"), "main", "master"];
  for (
    const ref of [
      ...(remoteHead ? [`refs/heads/${remoteHead.slice(prefix.length)}`, remoteHead] : []),
      ...defaultBase.flatMap((name) => name ? [`refs/heads/${name}`] : []),
    ]
  ) {
    const commit = await commitOf(git, ref);
    if (commit) return { name: ref.replace(/^refs\/\w+\//, ""), commit };
  }
  const commit = await commitOf(git, "HEAD");
  if (!commit) throw refusal("no-commit");
  return { name: await currentBranch(git) ?? commit, commit };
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
  const remote = defaultRemote(git);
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
