/** Digests of a folder. This blocks its thread, so the daemon never calls it. */
import { createHash } from "node:crypto";

const MAX_ENTRIES = 500_000;
const CHUNK_BYTES = 1024 * 1024;

export interface Survey {
  /** Of every name, mode and link, and with `reads` of every byte. */
  content: string;
  /** Of every name, mode, inode and time of change, which the kernel sets and no program can. */
  stamps: string;
  /** When the last change to a file or a link was made. */
  newest: number;
  /** On the disk. */
  bytes: number;
}

/** Null if something cannot be read, is a special file, a hard or absolute link, or past a limit. */
export function survey(
  root: string,
  { reads, maxBytes = Infinity }: { reads: boolean; maxBytes?: number },
): Survey | null {
  const [content, stamps] = [createHash("sha256"), createHash("sha256")];
  const chunk = new Uint8Array(CHUNK_BYTES);
  const names = [""];
  let [bytes, newest] = [0, 0];
  try {
    for (const name of names) {
      const path = root + name;
      const { isFile, isDirectory, mode, ino, nlink, size, blocks, ctime } = Deno.lstatSync(path);
      const link = isFile || isDirectory ? "" : Deno.readLinkSync(path);
      if (link.startsWith("/") || (!name && !isDirectory)) return null;
      bytes += blocks! * 512;
      if (bytes > maxBytes || (isFile && nlink! > 1)) return null;
      if (!isDirectory) newest = Math.max(newest, ctime!.getTime());
      // A rename changes a folder's time, and its entries speak for it.
      stamps.update(`${name}\0${mode} ${ino} ${isDirectory || `${size} ${ctime!.getTime()}`}\0`);
      if (isDirectory) {
        const inside = Array.from(Deno.readDirSync(path), (entry) => `${name}/${entry.name}`);
        for (const entry of inside.sort()) names.push(entry);
        if (names.length > MAX_ENTRIES) return null;
      }
      if (!reads) continue;
      content.update(`${name}\0${link}\0${link ? "" : mode} ${isFile ? size : ""}\0`);
      if (!isFile) continue;
      using file = Deno.openSync(path);
      for (let left = size; left > 0;) {
        const count = file.readSync(chunk.subarray(0, left));
        if (!count) return null;
        content.update(chunk.subarray(0, count));
        left -= count;
      }
    }
  } catch {
    return null;
  }
  return { content: content.digest("hex"), stamps: stamps.digest("hex"), newest, bytes };
}
