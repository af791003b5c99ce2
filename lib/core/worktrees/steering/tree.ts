/** Files that are read in one way, whether they are on the disk or in a commit. */
import { dirname, join } from "node:path";
import { lstat } from "../../../base/files.ts";
import { foldName } from "../../../base/paths.ts";
import { readBlobs } from "../../git/blobs.ts";
import type { Git } from "../../git/git.ts";
import { REFUSALS } from "../../refusals.ts";

export const LINK_MODE = "120000";
export const SUBMODULE_MODE = "160000";

export interface Entry {
  mode: string;
  id: string;
}

/** Paths are relative to `root`, and no link is followed. */
export interface Tree {
  root: string;
  kind(path: string): Promise<"file" | "link" | "folder" | "other" | null>;
  list(folder: string): Promise<string[]>;
  /** A file's content or a link's target. Null if it is over the limit. */
  read(path: string, maxBytes: number): Promise<Uint8Array | null>;
  /** The name under which it holds `path`. */
  spell(path: string): string;
}

export function diskTree(root: string): Tree {
  return {
    root,
    async kind(path) {
      const info = await lstat(join(root, path));
      if (!info) return null;
      return info.isSymlink ? "link" : info.isDirectory ? "folder" : info.isFile ? "file" : "other";
    },
    list: (folder) => Array.fromAsync(Deno.readDir(join(root, folder)), ({ name }) => name),
    async read(path, maxBytes) {
      const file = join(root, path);
      const { isSymlink, size } = await Deno.lstat(file);
      if (isSymlink) return new TextEncoder().encode(await Deno.readLink(file));
      return size <= maxBytes ? Deno.readFile(file) : null;
    },
    spell: (path) => path,
  };
}

export function parseEntries(listing: string): Map<string, Entry> {
  return new Map(
    listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)
      .map(([, mode, id, path]) => [path, { mode, id }]),
  );
}

export async function entriesOf(git: Git, commit: string): Promise<Map<string, Entry>> {
  return parseEntries(await git.text(["ls-tree", "-r", "-z", "--full-tree", commit]));
}

/** A blob as a checkout would have it, after the repository's own filter if that is allowed. */
export function checkedOut(git: Git, path: string, { id, mode }: Entry): Promise<Uint8Array> {
  const how = isFiltered(git) && mode !== LINK_MODE ? ["--filters", `--path=${path}`] : ["blob"];
  return git.bytes(["cat-file", ...how, id], { env: { GIT_LFS_SKIP_SMUDGE: "1" } });
}

export function isFiltered({ programs }: Git): boolean {
  return programs !== null && programs.isAllowed && programs.filters.length > 0;
}

/** The tree that `entries` would make in git's folder. The `likely` files are read in one go. */
export async function commitTree(
  git: Git,
  entries: Map<string, Entry>,
  likely: string[],
): Promise<Tree> {
  const folders = new Map([[".", new Set<string>()]]);
  const spellings = new Map<string, string>();
  for (let path of entries.keys()) {
    for (; path !== "."; path = dirname(path)) {
      const names = folders.get(dirname(path)) ?? new Set();
      const name = path.slice(path.lastIndexOf("/") + 1);
      if (names.has(name)) break;
      folders.set(dirname(path), names.add(name));
      spellings.set(foldName(path), path);
    }
  }
  const ids = likely.map((path) => entries.get(path)!)
    .filter(({ mode }) => mode !== SUBMODULE_MODE && !isFiltered(git)).map(({ id }) => id);
  const blobs = ids.length > 0 ? await readBlobs(git, ids, REFUSALS["git-failed"]) : [];
  const known = new Map(ids.map((id, index) => [id, blobs[index]]));
  return {
    root: git.folder,
    kind(path) {
      const mode = entries.get(path)?.mode;
      const kind = mode === LINK_MODE ? "link" : mode && mode !== SUBMODULE_MODE ? "file" : null;
      return Promise.resolve(kind ?? (folders.has(path || ".") ? "folder" : null));
    },
    list: (folder) => Promise.resolve([...folders.get(folder || ".") ?? []]),
    async read(path, maxBytes) {
      const entry = entries.get(path)!;
      const bytes = known.get(entry.id) ?? await checkedOut(git, path, entry);
      return bytes.length <= maxBytes ? bytes : null;
    },
    // A disk that ignores letter case would find it under another spelling.
    spell: (path) =>
      entries.has(path) || folders.has(path) ? path : spellings.get(foldName(path)) ?? path,
  };
}
