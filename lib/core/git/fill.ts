/** Makes a worktree and fills it with files, in steps that can be cut short and run again. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { setAside } from "../../base/files.ts";
import type { Environment } from "../../os/platform/system.ts";
import { refusal } from "../refusals.ts";
import type { Setting } from "./config_guard.ts";
import { noteFiltered, requireFilters, shareKeys } from "./filters.ts";
import type { Git } from "./git.ts";
import { commitOf } from "./repository.ts";
import { CHECKOUT, recordOf, type Worktree, writePointer } from "./worktree.ts";

const MAX_SUBMODULE_DEPTH = 8;
/** In git's record of a worktree for as long as its files are not all there. */
const FILLING = "pond-filling";

/** Makes the worktree of a branch if its folder is missing. It holds no files yet. */
export async function attachWorktree(project: Git, { path, branch }: Worktree): Promise<void> {
  const record = await recordOf(project, path);
  const wasCutShort = record && existsSync(`${record}/${FILLING}`);
  if (existsSync(`${path}/.git`) && !wasCutShort) return;
  if (!record) {
    if (!await commitOf(project, `refs/heads/${branch}`)) throw refusal("branch-gone");
    await Deno.mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await project.text(["worktree", "add", "--no-checkout", "--", path, branch]);
    return;
  }
  // The record outlasts a folder that was removed by hand, and still has what was staged.
  await Deno.writeTextFile(`${record}/${FILLING}`, "");
  await Deno.remove(`${record}/index.lock`).catch(() => {});
  if (existsSync(path) && Deno.readDirSync(path).some(({ name }) => name !== ".git")) {
    await setAside(path);
  }
  await Deno.mkdir(path, { recursive: true });
  await writePointer(`${path}/.git`, `gitdir: ${record}`);
}

export async function isFilled(git: Git): Promise<boolean> {
  const { own } = await git.folders();
  return existsSync(`${own}/index`) && !existsSync(`${own}/${FILLING}`);
}

/**
 * Checks out a worktree that is not filled, overwriting no file. `marks` go into git's
 * environment, so that the next daemon can end a checkout that outlives this one. Resolves with
 * the submodules whose files lack a filter that they have in the checkout.
 */
export async function fillWorktree(project: Git, git: Git, marks: Environment): Promise<string[]> {
  requireFilters(git);
  await shareKeys(git);
  const { own } = await git.folders();
  const hasIndex = existsSync(`${own}/index`);
  await Deno.writeTextFile(`${own}/${FILLING}`, "");
  const parallel: Setting = ["checkout.workers", git.setting("checkout.workers") ?? "0"];
  const args = hasIndex
    ? ["checkout-index", "--all", "--index"]
    : ["read-tree", "-m", "-u", "HEAD"];
  await git.text(args, { ...CHECKOUT, config: [parallel], env: marks });
  const unfiltered = await copySubmodules(project.folder, git, MAX_SUBMODULE_DEPTH);
  await noteFiltered(git);
  await Deno.remove(`${own}/${FILLING}`);
  return unfiltered;
}

/**
 * Fills the submodules that the owner's checkout has, from that checkout: it needs no network, and
 * a branch cannot make Pond fetch from an address of its choice. Any other stays empty.
 */
async function copySubmodules(source: string, git: Git, depth: number): Promise<string[]> {
  if (depth === 0 || !existsSync(`${git.folder}/.gitmodules`)) return [];
  const unfiltered: string[] = [];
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
    const original = await git.at(from);
    if (original.programs?.filters.length) unfiltered.push(path);
    const url = original.setting("remote.origin.url");
    if (url) await copy.text(["config", "--", "remote.origin.url", url]);
    for (const inner of await copySubmodules(from, copy, depth - 1)) {
      unfiltered.push(`${path}/${inner}`);
    }
  }
  return unfiltered;
}
