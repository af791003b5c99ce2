/** An agent CLI's instructions and settings that the owner keeps in the checkout, and out of git. */
import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { lstat, makeParents, smallText, writeDurably } from "../../base/files.ts";
import { realPath } from "../../base/paths.ts";
import type { Git } from "../git/git.ts";
import { copyAll, ignoredAmong } from "./included_files.ts";

export const MAX_PERSONAL_FILES = 5000;
const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** In the worktree's git folder: for each copy, the hash that it had when it was made. */
const COPIES = "pond-copies";

/** Whether a path of the checkout is such a file, or a folder of them. */
export type IsPersonal = (path: string, checkout: string) => boolean;

interface Listing {
  files: string[];
  /** Files and folders that are over the limits. */
  tooLarge: string[];
}

/** Links are followed. A folder that git lists whole, such as node_modules, is not searched. */
export async function personalFiles(project: Git, isPersonal: IsPersonal): Promise<Listing> {
  // It fails in a bare repository, which has no such files.
  const untracked = await project.ask(["ls-files", "-z", "--others", "--directory"]) ?? "";
  const listing: Listing = { files: [], tooLarge: [] };
  let room = MAX_PERSONAL_FILES;

  async function visit(path: string): Promise<void> {
    if (!isPersonal(path, project.folder)) return;
    const info = await Deno.stat(join(project.folder, path)).catch(() => null);
    if (--room < 0 || (info?.isFile && info.size > MAX_FILE_BYTES)) listing.tooLarge.push(path);
    else if (info?.isFile) listing.files.push(path);
    else if (info?.isDirectory) {
      const entries = await Array.fromAsync(Deno.readDir(join(project.folder, path))).catch(
        () => [],
      );
      for (const { name } of entries) if (name !== ".git") pending.push(`${path}/${name}`);
    }
  }
  // Level by level, so that one large folder cannot crowd out the files above it.
  const pending = untracked.split("\0").filter(Boolean).map((path) => path.replace(/\/$/, ""));
  for (const path of pending) await visit(path);
  return listing;
}

/**
 * Makes the worktree's copies match the checkout, but for those that were changed in the worktree.
 * Returns the paths that it lacks: git would commit them there, or they could not be copied.
 */
export async function copyPersonalFiles(
  project: Git,
  worktree: Git,
  isPersonal: IsPersonal,
): Promise<string[]> {
  const [{ files, tooLarge }, { own }] = await Promise.all([
    personalFiles(project, isPersonal),
    worktree.folders(),
  ]);
  const before = new Set(smallText(`${own}/${COPIES}`)?.split("\0").filter(Boolean));
  const entryOf = async ({ folder }: Git, path: string) =>
    `${await hashOf(join(folder, path))} ${path}`;
  const isPlain = (path: string) =>
    realPath(join(worktree.folder, path)) === `${worktree.folder}/${path}`;
  const copies = new Map<string, string>();
  const [wanted, outdated, lacking]: string[][] = [[], [], [...tooLarge]];

  for (const path of files) {
    copies.set(path, await entryOf(project, path));
    if (!await hasRoomFor(worktree.folder, path)) lacking.push(path);
    else if (!await lstat(join(worktree.folder, path))) wanted.push(path);
  }
  for (const entry of before) {
    const path = entry.slice(entry.indexOf(" ") + 1);
    const isStale = copies.get(path) !== entry && isPersonal(path, project.folder);
    if (isStale && isPlain(path) && await entryOf(worktree, path) === entry) outdated.push(path);
  }
  const ignored = await ignoredAmong(worktree, [...wanted, ...outdated]);
  const tracked = outdated.length === 0
    ? []
    : await worktree.list(["ls-files", "-z", "--", ...outdated]);
  const paths = ignored.filter((path) => !tracked.includes(path));
  for (const path of paths) {
    if (copies.has(path)) await makeParents(worktree.folder, path);
    else await Deno.remove(join(worktree.folder, path));
  }
  const unreadable = await copyAll(
    paths.filter((path) => copies.has(path)),
    { from: project.folder, to: worktree.folder },
    { followLinks: true },
  );
  if (before.symmetricDifference(new Set(copies.values())).size > 0) {
    await writeDurably(
      `${own}/${COPIES}`,
      new TextEncoder().encode([...copies.values()].join("\0")),
    );
  }
  return [...lacking, ...unreadable, ...wanted.filter((path) => !paths.includes(path))];
}

/**
 * False if a file or a link stands in place of one of its folders. It makes none, since an empty one
 * would keep the CLI from falling back on the checkout's.
 */
async function hasRoomFor(root: string, path: string): Promise<boolean> {
  if (dirname(path) === ".") return true;
  const info = await lstat(join(root, dirname(path)));
  return (info?.isDirectory ?? true) && hasRoomFor(root, dirname(path));
}

/** Null unless it is a regular file within the limit. */
async function hashOf(path: string): Promise<string | null> {
  const info = await Deno.stat(path).catch(() => null);
  const bytes = info?.isFile && info.size <= MAX_FILE_BYTES &&
    await Deno.readFile(path).catch(() => null);
  return bytes ? createHash("sha256").update(bytes).digest("hex") : null;
}
