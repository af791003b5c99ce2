import { Refusal } from "../refusals.ts";
import type { Git } from "./git.ts";

/** How long a new agent waits for the remote before it starts from what was last fetched. */
const FETCH_TIMEOUT_MS = 5000;
const MAX_BRANCHES_LISTED = 2000;

export interface Base {
  name: string;
  commit: string;
}

/** The git folder that all of a repository's worktrees share. */
export async function commonFolder(git: Git): Promise<string> {
  return Deno.realPath(await git.text(["rev-parse", "--path-format=absolute", "--git-common-dir"]));
}

/** The main checkout, or the bare repository, that a folder or linked worktree belongs to. */
export async function projectFolder(git: Git): Promise<string> {
  const [common, own, top] = await Promise.all([
    commonFolder(git),
    git.ask(["rev-parse", "--absolute-git-dir"]),
    git.ask(["rev-parse", "--show-toplevel"]),
  ]);
  if (top && own && await Deno.realPath(own) === common) return Deno.realPath(top);
  return common.replace(/\/\.git$/, "");
}

export function commitOf(git: Git, revision: string): Promise<string | null> {
  return git.ask(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
}

/** Full names, the most recently committed to first. */
async function refs(git: Git, ...patterns: string[]): Promise<string[]> {
  const text = await git.text([
    "for-each-ref",
    "--sort=-committerdate",
    "--format=%(refname)",
    ...patterns,
  ]);
  return text.split("\n").filter(Boolean);
}

export async function localBranches(git: Git): Promise<string[]> {
  return (await refs(git, "refs/heads")).map((ref) => ref.slice("refs/heads/".length));
}

export async function branchNames(git: Git): Promise<string[]> {
  return (await refs(git, "refs/heads", "refs/remotes")).filter((ref) => !ref.endsWith("/HEAD"))
    .slice(0, MAX_BRANCHES_LISTED).map((ref) => ref.replace(/^refs\/\w+\//, ""));
}

export async function defaultRemote(git: Git): Promise<string | null> {
  const remotes = (await git.text(["remote"])).split("\n").filter((name) =>
    /^\w[\w.-]*$/.test(name)
  );
  return remotes.includes("origin") ? "origin" : remotes[0] ?? null;
}

/** The project's default branch as the owner has it: their own copy, before any remote's. */
export async function defaultBranch(git: Git): Promise<Base> {
  const [remote, configured, current] = await Promise.all([
    defaultRemote(git),
    git.ask(["config", "init.defaultBranch"]),
    git.ask(["symbolic-ref", "--quiet", "HEAD"]),
  ]);
  const prefix = `refs/remotes/${remote}/`;
  const remoteHead = remote && await git.ask(["symbolic-ref", "--quiet", `${prefix}HEAD`]);
  const candidates = [
    ...(remoteHead ? [`refs/heads/${remoteHead.slice(prefix.length)}`, remoteHead] : []),
    ...[configured, "main", "master"].flatMap((name) => name ? [`refs/heads/${name}`] : []),
    current ?? "HEAD",
  ];
  for (const ref of candidates) {
    const commit = await commitOf(git, ref);
    if (commit) return { name: ref === "HEAD" ? commit : ref.replace(/^refs\/\w+\//, ""), commit };
  }
  throw new Refusal("no-commit");
}

/**
 * Where a new branch starts. With no name it is the default branch, or its upstream if that has
 * only moved ahead. No local branch is moved.
 */
export async function freshBase(git: Git, name?: string): Promise<Base> {
  const local = await defaultBranch(git);
  if (name !== undefined) {
    const commit = await commitOf(git, name);
    if (!commit) throw new Refusal("no-base");
    return { name: /^HEAD\b/.test(name) ? commit : name, commit };
  }
  const remote = await defaultRemote(git);
  if (!remote) return local;
  const branch = local.name.replace(`${remote}/`, "");
  const upstream = `refs/remotes/${remote}/${branch}`;
  await git.ask([
    "fetch",
    "--quiet",
    "--no-tags",
    "--no-prune",
    "--no-recurse-submodules",
    "--no-write-fetch-head",
    "--refmap=",
    remote,
    `+refs/heads/${branch}:${upstream}`,
  ], { timeoutMs: FETCH_TIMEOUT_MS });
  const commit = await commitOf(git, upstream);
  const isAhead = commit && commit !== local.commit &&
    await git.ask(["merge-base", "--is-ancestor", local.commit, commit]) !== null;
  return isAhead ? { name: `${remote}/${branch}`, commit } : local;
}
