import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Refusal } from "../refusals.ts";
import type { Setting } from "./config_guard.ts";
import type { Git, GitOptions } from "./git.ts";
import { commitOf } from "./repository.ts";

const CHECKOUT: GitOptions = {
  timeoutMs: 30 * 60_000,
  // That is how git reports a filter that ends at once.
  causes: [[/remote end hung up/, "git-filter"]],
};
const MAX_SUBMODULE_DEPTH = 8;
const UNFINISHED = [
  "MERGE_HEAD",
  "CHERRY_PICK_HEAD",
  "REVERT_HEAD",
  "BISECT_LOG",
  "rebase-merge",
  "rebase-apply",
  "sequencer",
];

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

/** Git in a linked worktree of `project`. Any other folder is refused, whatever a record says. */
export async function openWorktree(project: Git, path: string): Promise<Git> {
  const git = await project.at(path);
  const [ours, { own, common }] = await Promise.all([project.folders(), git.folders()]);
  const isLinked = common === ours.common && own !== common && await Deno.realPath(path) === path;
  if (!isLinked || await recordedPath(own) !== path) throw new Refusal("foreign-worktree");
  return git;
}

/** The worktree that one of git's records under .git/worktrees is of. */
export async function recordedPath(record: string): Promise<string | null> {
  const pointer = await Deno.readTextFile(`${record}/gitdir`).catch(() => null);
  return pointer && dirname(resolve(record, pointer.replace(/\n$/, "")));
}

/** Checks out a worktree that never has been, overwriting no file. Returns whether it did. */
export async function fillWorktree(project: Git, git: Git): Promise<boolean> {
  if (existsSync(`${(await git.folders()).own}/index`)) return false;
  const parallel: Setting = ["checkout.workers", git.setting("checkout.workers") ?? "0"];
  await git.text(["read-tree", "-m", "-u", "HEAD"], { ...CHECKOUT, config: [parallel] });
  await copySubmodules(project.folder, git, MAX_SUBMODULE_DEPTH);
  return true;
}

/** Every checkout of the repository that exists and is on a branch. The main one is first. */
export async function checkouts(git: Git): Promise<(Worktree & { isMain: boolean })[]> {
  const blocks = (await git.text(["worktree", "list", "--porcelain"])).split("\n\n");
  return blocks.flatMap((block, index) => {
    const path = block.match(/^worktree (.*)/)?.[1];
    const branch = block.match(/^branch refs\/heads\/(.*)/m)?.[1];
    return path && branch && existsSync(path) ? { path, branch, isMain: index === 0 } : [];
  });
}

/** Whether a merge, rebase or the like has stopped half way. */
export async function isMidOperation(git: Git): Promise<boolean> {
  const { own } = await git.folders();
  return UNFINISHED.some((name) => existsSync(`${own}/${name}`)) ||
    await git.text(["ls-files", "--unmerged"]) !== "";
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
    const url = (await git.at(from)).setting("remote.origin.url");
    if (url) await copy.text(["config", "--", "remote.origin.url", url]);
    await copySubmodules(from, copy, depth - 1);
  }
}

/** Removes a linked worktree with all that it holds, or git's record of one that is gone. */
export async function removeWorktree(project: Git, path: string): Promise<void> {
  const args = ["worktree", "remove", "--force", "--", path];
  if (existsSync(path)) {
    await project.text(args, { ...CHECKOUT, causes: [[/locked/, "archive-locked"]] });
  } else await project.ask(args);
  await Deno.remove(dirname(path)).catch(() => {});
}
