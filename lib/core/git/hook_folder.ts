/** Husky and its like keep git's hooks in an ignored folder of the checkout, which a worktree lacks. */
import { join, normalize } from "node:path";
import { lstat, makeParents } from "../../base/files.ts";
import type { Git } from "./git.ts";

const MAX_HOOK_FILES = 500;

/** `core.hooksPath`, if it is a folder inside each worktree. */
export function innerHookFolder(git: Git): string | null {
  const path = normalize(git.setting("core.hookspath") || "/").replace(/(?<=.)\/$/, "");
  return /^([/~]|%\(|\.\.?(\/|$)|\.git(\/|$))/.test(path) ? null : path;
}

/** Copies the ignored files of that folder that the worktree lacks, and would ignore too. */
export async function copyHookFolder(project: Git, worktree: Git): Promise<void> {
  const folder = innerHookFolder(worktree);
  if (!folder) return;
  const untracked = ["ls-files", "-z", "--others", "--exclude-standard"];
  const ignored = await project.ask([...untracked, "--ignored", "--", folder]) ?? "";
  const copied: string[] = [];
  for (const path of ignored.split("\0").filter(Boolean).slice(0, MAX_HOOK_FILES)) {
    const [from, to] = [project, worktree].map((git) => join(git.folder, path));
    if (!(await Deno.stat(from).catch(() => null))?.isFile) continue;
    if (!await makeParents(worktree.folder, path) || await lstat(to)) continue;
    await Deno.copyFile(from, to);
    copied.push(path);
  }
  if (copied.length === 0) return;
  // Only now can git tell, since such a folder often has a .gitignore of its own.
  for (const path of await worktree.list([...untracked, "--", ...copied])) {
    await Deno.remove(join(worktree.folder, path));
  }
}
