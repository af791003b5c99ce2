/** Reads a file from a folder in which a hostile process may be swapping names for links. */
import { constants } from "node:fs";
import { cString } from "./c_string.ts";
import { LIBC_PATH } from "./libc_path.ts";

const SYMBOLS = {
  // Its variadic argument, the mode, is read only when a file is created.
  openat: { parameters: ["i32", "buffer", "i32"], result: "i32" },
  lseek: { parameters: ["i32", "i64", "i32"], result: "i64" },
  pread: { parameters: ["i32", "buffer", "usize", "i64"], result: "isize" },
  close: { parameters: ["i32"], result: "i32" },
} as const;
const SEEK_END = 2;
const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

let libc: Deno.DynamicLibrary<typeof SYMBOLS> | undefined;

/**
 * Null unless `path` is a file of at most `maxBytes` below `root`, with no link on the way. Each
 * name is opened from the one before it, so nothing can change between a check and its use.
 */
export function readUnlinked(root: string, path: string, maxBytes: number): Uint8Array | null {
  const names = path.split("/");
  if (path.includes("\0") || names.includes("..")) return null;
  const { openat, lseek, pread, close } = (libc ??= Deno.dlopen(LIBC_PATH, SYMBOLS)).symbols;
  const opened: number[] = [];
  try {
    let fd = -1;
    for (const name of [root, ...names]) {
      fd = openat(fd, cString(name), FLAGS);
      if (fd < 0) return null;
      opened.push(fd);
    }
    // A pipe cannot be sought in, and a folder cannot be read.
    const size = Number(lseek(fd, 0n, SEEK_END));
    if (size < 0 || size > maxBytes) return null;
    const bytes = new Uint8Array(size + 1);
    for (let length = 0; length <= size;) {
      const count = Number(
        pread(fd, bytes.subarray(length), BigInt(size + 1 - length), BigInt(length)),
      );
      if (count <= 0) return count === 0 ? bytes.subarray(0, length) : null;
      length += count;
    }
    return null;
  } finally {
    for (const fd of opened) close(fd);
  }
}
