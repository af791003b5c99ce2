/** The work that is done for each tracked file. It blocks, so only `FileThreads` runs it. */
import type { Dropped } from "./dropped.ts";

export type FileWork = ReturnType<typeof fileWork>;
export type Surveyed = ReturnType<FileWork["survey"]>;

/** A thread is given this function as text, so it may use nothing else of this module's. */
export function fileWork() {
  const MAX_DROPPED_BYTES = 16 * 1024 * 1024;
  /** The coarsest that a time of change can be, by the file system or as Deno gives it. */
  const TICK_MS = 2000;
  /** Past this, a removal is waiting on the disk, and many can wait together. */
  const QUICK_REMOVAL_MS = 0.1;
  const REMOVALS_AT_ONCE = 128;
  /** So that one pause does not pass for a slow disk. */
  const SLACK_MS = 3;
  const { createHash } = process.getBuiltinModule("node:crypto");
  const { existsSync } = process.getBuiltinModule("node:fs");
  const hasLinks = new Map<string, boolean>();

  function orNull<T>(read: () => T): T | null {
    try {
      return read();
    } catch {
      return null;
    }
  }

  const lstat = (path: string) => orNull(() => Deno.lstatSync(path));
  const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/"));
  const stampOf = (info: Deno.FileInfo) =>
    `${info.ino} ${info.size} ${info.mtime?.getTime()} ${info.ctime?.getTime()}`;

  /** `lstat` alone would do, but its error for an absent file costs as much as writing one. */
  function isThere(file: string): boolean {
    const folder = folderOf(file);
    if (!hasLinks.has(folder)) {
      hasLinks.set(
        folder,
        orNull(() => Deno.readDirSync(folder).some(({ isSymlink }) => isSymlink)) ?? true,
      );
    }
    return hasLinks.get(folder) ? lstat(file) !== null : existsSync(file);
  }

  /** Tells whether no link leads to a file, with one look at each folder. */
  function directFiles(): (file: string) => boolean {
    const isReal = new Map<string, boolean>();
    return (file) => {
      const folder = folderOf(file);
      if (!isReal.has(folder)) isReal.set(folder, Deno.realPathSync(folder) === folder);
      return isReal.get(folder)!;
    };
  }

  function isBlob(file: string, info: Deno.FileInfo, id: string): boolean {
    if (!info.isFile || info.size > MAX_DROPPED_BYTES) return false;
    const bytes = orNull(() => Deno.readFileSync(file));
    return bytes !== null && id === createHash(id.length === 40 ? "sha1" : "sha256")
          .update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
  }

  return {
    /** Those of the index's `entries` whose files have just those bytes, and when each last changed. */
    survey({ root, entries }: { root: string; entries: Pick<Dropped, "path" | "id">[] }) {
      const files: Dropped[] = [];
      const stamps: string[] = [];
      const isDirect = directFiles();
      const uid = Deno.uid();
      const settled = Date.now() - TICK_MS;
      for (const { path, id } of entries) {
        const file = `${root}/${path}`;
        const info = lstat(file);
        // An empty entry may only be marked to be added, with no object behind it.
        if (!info?.isFile || info.size === 0 || info.nlink !== 1) continue;
        if (info.mode! & 0o7000 || info.uid !== uid) continue;
        if (!isDirect(file) || !isBlob(file, info, id)) continue;
        const { size, mode, mtime } = info;
        files.push({ path, id, size, mode: mode! & 0o777, mtime: mtime!.getTime() });
        // A second change in the same tick would leave the same stamp, so that file is read again.
        stamps.push(info.ctime!.getTime() < settled ? stampOf(info) : "");
      }
      // In the forms that cost the main thread the least to hold.
      const line = new TextEncoder().encode(`${JSON.stringify(files)}\n`);
      return { count: files.length, line, stamps: stamps.join("\n") };
    },

    /** Removes what `survey` found, but for any file that has changed since. */
    async drop(found: { root: string; line: Uint8Array; stamps: string }) {
      // The archive folder may be a link to another disk.
      const root = Deno.realPathSync(found.root);
      const stamps = found.stamps.split("\n");
      const files: Dropped[] = JSON.parse(new TextDecoder().decode(found.line));
      const isDirect = directFiles();
      let next = 0;
      /** Null for one that must stay. */
      function take(): string | null {
        const [{ path, id, mode }, stamp] = [files[next], stamps[next++]];
        const file = `${root}/${path}`;
        const info = lstat(file);
        if (!info || (info.mode! & 0o7777) !== mode || !isDirect(file)) return null;
        return stampOf(info) === stamp || isBlob(file, info, id) ? file : null;
      }
      const began = performance.now();
      const isQuick = () => performance.now() - began < SLACK_MS + next * QUICK_REMOVAL_MS;
      while (next < files.length && isQuick()) {
        const file = take();
        if (file) orNull(() => Deno.removeSync(file));
      }
      await Promise.all(Array.from({ length: REMOVALS_AT_ONCE }, async () => {
        while (next < files.length) {
          const file = take();
          if (file) await Deno.remove(file).catch(() => {});
        }
      }));
    },

    /**
     * Writes each file that is absent, by way of `drafts`, so that none is ever half there. False if
     * a file or a link, which could lead out of `root`, is in the place of a folder.
     */
    refill(
      { root, drafts, files, blobs }: {
        root: string;
        drafts: string;
        files: Dropped[];
        blobs: Uint8Array[];
      },
    ): boolean {
      Deno.mkdirSync(drafts, { recursive: true });
      const draft = `${drafts}/file`;
      const folders = new Set([root]);
      function makeFolder(folder: string): boolean {
        if (folders.has(folder)) return true;
        if (!makeFolder(folderOf(folder))) return false;
        const info = lstat(folder);
        if (!info) Deno.mkdirSync(folder, { recursive: true });
        else if (!info.isDirectory) return false;
        folders.add(folder);
        return true;
      }
      for (const [index, { path, mode, mtime }] of files.entries()) {
        const file = `${root}/${path}`;
        if (!makeFolder(folderOf(file))) return false;
        if (isThere(file)) continue;
        // Deno sets this mode whatever the umask is.
        Deno.writeFileSync(draft, blobs[index], { createNew: true, mode: mode & 0o777 });
        Deno.utimeSync(draft, new Date(mtime), new Date(mtime));
        Deno.renameSync(draft, file);
      }
      return true;
    },

    absent({ root, paths }: { root: string; paths: string[] }): string[] {
      return paths.filter((path) => !isThere(`${root}/${path}`));
    },
  };
}
