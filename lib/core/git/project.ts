/**
 * What a project is. Nothing else assumes one plain checkout. Code that has only a `Git`, in any
 * worktree, gets the same answers from `remotesOf` and `defaultBranch`.
 */
import { basename, dirname, relative } from "node:path";
import { isWithin, isWithinAny, realPath } from "../../base/paths.ts";
import type { Git } from "./git.ts";
import { type Remotes, remotesOf } from "./remote.ts";
import { defaultBranch } from "./repository.ts";
import { checkouts } from "./worktree.ts";

export interface Project {
  /** Its name in records and settings: the main checkout, or the bare repository. */
  folder: string;
  /** Where the owner's own files are. Null for a bare repository with no worktree of theirs. */
  checkout: string | null;
  /** Git in the checkout, or else in the bare repository. */
  git: Git;
  /** The git folder that all its worktrees share. */
  common: string;
  /** Git in the folder that it was opened from. */
  openedIn: Git;
  /** That folder, below the top of its worktree. Empty at the top. */
  subfolder: string;
  /** Null if it has none. */
  remotes: Remotes | null;
}

/** `from` is anywhere in the repository. No folder below `agentsFolder` is taken for the owner's. */
export async function describeProject(from: Git, agentsFolder: string): Promise<Project> {
  const [{ own, common }, shownTop] = await Promise.all([
    from.folders(),
    from.ask(["rev-parse", "--show-toplevel"]),
  ]);
  const top = shownTop && await Deno.realPath(shownTop);
  const folder = top && own === common ? top : common.replace(/\/\.git$/, "");
  const main = folder === from.folder ? from : await from.at(folder);
  const git = await inCheckout(main, agentsFolder);
  return {
    folder,
    checkout: isBare(main) && git === main ? null : git.folder,
    git,
    common,
    openedIn: from,
    subfolder: top ? relative(top, await Deno.realPath(from.folder)) : "",
    remotes: await remotesOf(git),
  };
}

/** Git in the project's checkout, from git in its folder. They differ only for a bare repository. */
export async function inCheckout(main: Git, agentsFolder: string): Promise<Git> {
  if (!isBare(main)) return main;
  // Each project's folder in it may be a link.
  const groups = await Array.fromAsync(Deno.readDir(agentsFolder)).catch(() => []);
  const agents = groups.flatMap(({ name }) => realPath(`${agentsFolder}/${name}`) ?? []);
  const owners = (await checkouts(main)).filter(({ path }) => !isWithinAny(path, agents));
  if (owners.length === 0) return main;
  const { branch } = await defaultBranch(main);
  const found = owners.find((checkout) => checkout.branch === branch) ??
    owners.find(({ path }) => basename(path) === branch) ?? owners[0];
  return main.at(found.path);
}

/** What to call the project in `folder`. One in `app/.bare` is called app. */
export function projectName(folder: string): string {
  return basename(basename(folder) === ".bare" ? dirname(folder) : folder);
}

/** Names for projects that are listed together. Those with one name get the folders that differ. */
export function projectNames(folders: string[]): Map<string, string> {
  const tail = (folder: string, depth: number) =>
    folder.replace(/\/\.bare$/, "").split("/").slice(-depth).join("/");
  return new Map(folders.map((folder) => {
    const isShared = (depth: number) =>
      folders.some((other) =>
        other !== folder && tail(other, depth).toLowerCase() === tail(folder, depth).toLowerCase()
      );
    let depth = 1;
    while (isShared(depth) && depth < folder.split("/").length) depth++;
    return [folder, tail(folder, depth)];
  }));
}

/** Whether the user's own git, under `safe.bareRepository`, refuses the folder that was opened. */
export function isForbiddenBare({ git, openedIn, common, folder }: Project): boolean {
  const isExplicit = git.config.some(({ key, value, trusted }) =>
    trusted && key === "safe.barerepository" && value === "explicit"
  );
  return isExplicit && folder === common && isWithin(realPath(openedIn.folder) ?? common, common);
}

function isBare(main: Git): boolean {
  return main.setting("core.bare") === "true";
}
