/** Comparisons of absolute, normalized paths. */

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? "/" : `${folder}/`);
}

export function isWithinAny(path: string, folders: string[]): boolean {
  return folders.some((folder) => isWithin(path, folder));
}

/** Every folder from the root down to this one. */
export function foldersDownTo(folder: string): string[] {
  const names = folder.split("/").filter(Boolean);
  return ["/", ...names.map((_, index) => `/${names.slice(0, index + 1).join("/")}`)];
}

/** Without the paths that another of them already covers. */
export function outermost(paths: string[]): string[] {
  const unique = [...new Set(paths)];
  return unique.filter((path) => !unique.some((other) => other !== path && isWithin(path, other)));
}

/** Null if it is missing or out of reach. */
export function realPath(path: string): string | null {
  try {
    return Deno.realPathSync(path);
  } catch {
    return null;
  }
}

/** With the links above its last name followed, as far as those folders exist. */
export function withRealParents(path: string): string {
  const cut = path.lastIndexOf("/");
  if (cut <= 0) return path;
  const parent = path.slice(0, cut);
  return (realPath(parent) ?? withRealParents(parent)).replace(/\/$/, "") + path.slice(cut);
}

/** A name as the most forgiving file system would compare it. */
export function foldName(name: string): string {
  return name.normalize("NFKC").replace(/\p{Default_Ignorable_Code_Point}/gu, "").toLowerCase();
}

/** The folders that a relative path lies in, outermost first, with no last slash. */
export function foldersAbove(path: string): string[] {
  const names = path.split("/").filter(Boolean).slice(0, -1);
  return names.map((_, index) => names.slice(0, index + 1).join("/"));
}
