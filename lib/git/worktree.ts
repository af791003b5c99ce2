import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { Refusal } from "../refusals.ts";
import type { Git, GitOptions } from "./git.ts";
import { commitOf, commonFolder } from "./repository.ts";

const CHECKOUT: GitOptions = {
  timeoutMs: 30 * 60_000,
  // That is how git reports a filter that ends at once.
  causes: [[/remote end hung up/, "git-filter"]],
};
const MAX_SUBMODULE_DEPTH = 8;

export interface Worktree {
  path: string;
  branch: string;
}

/** Fails rather than move a branch that exists. */
export async function createBranch(project: Git, branch: string, commit: string): Promise<void> {
  await project.text(["update-ref", `refs/heads/${branch}`, commit, ""]);
}

/** Makes the worktree of a branch if its folder is missing. It holds no files yet. */
export async function attachWorktree(project: Git, { path, branch }: Worktree): Promise<void> {
  if (existsSync(`${path}/.git`)) return;
  if (!await commitOf(project, `refs/heads/${branch}`)) throw new Refusal("branch-gone");
  await Deno.mkdir(dirname(path), { recursive: true, mode: 0o700 });
  // Git keeps its record of a folder that was removed by hand.
  if (!existsSync(path)) await project.ask(["worktree", "remove", "--", path]);
  await project.text(["worktree", "add", "--no-checkout", "--", path, branch]);
}

/** Checks out a worktree that has never been, and overwrites no file in doing so. */
export async function fillWorktree(project: Git, path: string): Promise<Git> {
  const git = await project.at(path);
  const [ours, theirs, index] = await Promise.all([
    commonFolder(project),
    commonFolder(git),
    git.text(["rev-parse", "--path-format=absolute", "--git-path", "index"]),
  ]);
  if (ours !== theirs || await Deno.realPath(path) !== path) throw new Refusal("foreign-worktree");
  if (!existsSync(index)) {
    await git.text(["read-tree", "-m", "-u", "HEAD"], CHECKOUT);
    await copySubmodules(project.folder, git, MAX_SUBMODULE_DEPTH);
  }
  return git;
}

/**
 * Fills the submodules that the owner's checkout has, from that checkout: it needs no network, and
 * a branch cannot make Pond fetch from an address of its choice. Any other stays empty.
 */
async function copySubmodules(source: string, git: Git, depth: number): Promise<void> {
  if (depth === 0 || !existsSync(`${git.folder}/.gitmodules`)) return;
  const pattern = "^submodule\\..*\\.path$";
  const listing = await git.ask(["config", "-z", "--file", ".gitmodules", "--get-regexp", pattern]);
  for (const [, section, path] of (listing ?? "").matchAll(/([^\0\n]*)\.path\n([^\0]*)\0/g)) {
    const from = `${source}/${path}`;
    if (path.split("/").includes("..") || !existsSync(`${from}/.git`)) continue;
    const updated = await git.ask(["submodule", "update", "--checkout", "--", path], {
      ...CHECKOUT,
      config: [[`${section}.url`, from], [`${section}.active`, "true"]],
    });
    if (updated === null || !existsSync(`${git.folder}/${path}/.git`)) continue;
    const copy = await git.at(`${git.folder}/${path}`);
    const url = await (await git.at(from)).ask(["config", "remote.origin.url"]);
    if (url) await copy.text(["config", "--", "remote.origin.url", url]);
    await copySubmodules(from, copy, depth - 1);
  }
}

/** Undoes a worktree in which nothing has run. The branch goes only if it is still at `commit`. */
export async function discardWorktree(
  project: Git,
  { path, branch, commit }: Worktree & { commit: string },
): Promise<void> {
  await project.ask(["worktree", "remove", "--force", "--", path], CHECKOUT);
  await project.ask(["update-ref", "-d", `refs/heads/${branch}`, commit]);
  await Deno.remove(dirname(path)).catch(() => {});
}
