/** Where a branch's own work can meet another's. Only git's merge says whether they conflict there. */
import { mapInSlices } from "../../base/async/give_way.ts";
import { foldersAbove } from "../../base/paths.ts";

export interface Reach {
  /** The commit that the work starts from. */
  start: string;
  /** Every path that it changes. A rename gives both names. */
  paths: Set<string>;
  /** The folders that those are in. */
  folders: Set<string>;
  /** Each name of a renamed file, to its other name. */
  renamed: Map<string, string>;
  /** Folders that files were moved out of. Git may take one for renamed. */
  left: Set<string>;
}

export async function reachOf(
  start: string,
  { paths, renames }: { paths: string[]; renames: [from: string, to: string][] },
): Promise<Reach> {
  const reach: Reach = {
    start,
    paths: new Set(),
    folders: new Set(),
    renamed: new Map(),
    left: new Set(),
  };
  await mapInSlices(paths, (path) => {
    reach.paths.add(path);
    for (const folder of foldersAbove(path)) reach.folders.add(folder);
  });
  await mapInSlices(renames, ([from, to]) => {
    reach.renamed.set(from, to).set(to, from);
    for (const folder of foldersAbove(from)) {
      if (!to.startsWith(`${folder}/`)) reach.left.add(folder);
    }
  });
  return reach;
}

export function meet(one: Reach, other: Reach): boolean {
  return !one.paths.isDisjointFrom(other.paths) ||
    [[one, other], [other, one]].some(([{ paths, left }, { folders }]) =>
      !paths.isDisjointFrom(folders) || !left.isDisjointFrom(folders)
    );
}

function touches({ paths, folders, left }: Reach, path: string): boolean {
  return paths.has(path) || folders.has(path) ||
    foldersAbove(path).some((folder) => paths.has(folder) || left.has(folder));
}

/** Whether an uncommitted `path` of `own` can bear on a merge with any of `others`. */
export function matters(path: string, own: Reach, others: Reach[]): boolean {
  return !own.paths.has(path) || own.renamed.has(path) || /(^|\/)\.gitattributes$/.test(path) ||
    foldersAbove(path).some((folder) => own.left.has(folder) || own.paths.has(folder)) ||
    own.folders.has(path) || others.some((other) => touches(other, path));
}

/** Work that starts from a newer base also brings the base's changes, whose conflicts do not count. */
export function isBetween(conflict: string, pair: [Reach, Reach]): boolean {
  if (pair[0].start === pair[1].start) return true;
  // Git moves aside a file that is in a folder's way, and adds its commit to its name.
  const path = conflict.replace(/~[0-9a-f]{40,64}$/, "");
  const names = [path, ...pair.flatMap(({ renamed }) => renamed.get(path) ?? [])];
  return pair.every((reach) => names.some((name) => touches(reach, name)));
}
