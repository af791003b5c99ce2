/** Where one project's worktrees go. */
import { lstatSync } from "node:fs";
import { dirname } from "node:path";
import { isWithin, realPath, withRealParents } from "../../base/paths.ts";
import type { Home } from "../../os/home.ts";
import { type Environment, system } from "../../os/platform/system.ts";

/**
 * The name of the project's folder in `home.worktrees`. A space in a path breaks shebang lines and
 * build scripts, and the default Pond folder of macOS has one. There that folder is a link into
 * ~/.pond. A real folder from before keeps its worktrees, and the link takes the next name.
 */
export function groupFolder(home: Home, name: string, env: Environment): string {
  const user = realPath(env.HOME ?? "");
  const isDefault = realPath(system.defaultPondHome(env)) === home.root;
  const hasSpace = /\s/.test(withRealParents(`${home.worktrees}/.`));
  if (!isDefault || !hasSpace || !user || /\s/.test(user)) return name;

  const place = `${user}/.pond/worktrees`;
  for (let count = 1;; count++) {
    const group = count === 1 ? name : `${name}-${count}`;
    const [link, target] = [`${home.worktrees}/${group}`, `${place}/${group}`];
    const found = lstatSync(link, { throwIfNoEntry: false });
    if (found && !found.isSymbolicLink()) continue;
    // The owner's own link, to another disk.
    if (found && !isWithin(Deno.readLinkSync(link), place)) return group;
    for (const folder of [target, home.worktrees]) {
      Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    }
    if (!found) Deno.symlinkSync(target, link);
    return group;
  }
}

/** Removes the empty folder that a worktree was in, unless another may be on its way there. */
export function removeGroupFolder(
  leaving: { worktree: string },
  all: { worktree: string }[],
): void {
  const folder = dirname(leaving.worktree);
  if (all.some((other) => other !== leaving && dirname(other.worktree) === folder)) return;
  try {
    Deno.removeSync(folder);
  } catch {
    // Something else is in it.
  }
}
