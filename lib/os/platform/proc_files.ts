/** Linux's /proc through libc, as Deno reads it only for a process that has every permission. */
import { cString } from "./c_string.ts";
import { closeDescriptor, readSome } from "./descriptors.ts";
import { LIBC_PATH } from "./libc_path.ts";

const O_CLOEXEC = 0o2000000;
/** Where `d_name` starts in `struct dirent64`. */
const DIRENT_NAME = 19;
const MAX_READ_BYTES = 2 * 1024 * 1024;

/** Each path is below /proc. */
interface ProcFiles {
  /** Reads once, or with `isEnough` until that holds or the file ends. "" if it cannot be read. */
  text(path: string, isEnough?: (text: string) => boolean): string;
  /** Where a link leads, or "". */
  link(path: string): string;
  /** Null if the folder cannot be listed. */
  names(path: string): string[] | null;
}

export function openProcFiles(): ProcFiles {
  const libc = Deno.dlopen(LIBC_PATH, {
    open: { parameters: ["buffer", "i32"], result: "i32" },
    readlink: { parameters: ["buffer", "buffer", "usize"], result: "isize" },
    opendir: { parameters: ["buffer"], result: "pointer" },
    readdir64: { parameters: ["pointer"], result: "pointer" },
    closedir: { parameters: ["pointer"], result: "i32" },
  }).symbols;
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(MAX_READ_BYTES);
  const below = (path: string) => cString(`/proc/${path}`);

  return {
    text(path, isEnough = () => true) {
      const fd = libc.open(below(path), O_CLOEXEC);
      if (fd < 0) return "";
      let text = "";
      for (let size; (size = readSome(fd, buffer)) > 0;) {
        text += decoder.decode(buffer.subarray(0, size));
        if (isEnough(text)) break;
      }
      closeDescriptor(fd);
      return text;
    },
    link(path) {
      const size = Number(libc.readlink(below(path), buffer, BigInt(buffer.length)));
      return size > 0 ? decoder.decode(buffer.subarray(0, size)) : "";
    },
    names(path) {
      const folder = libc.opendir(below(path));
      if (!folder) return null;
      const names: string[] = [];
      for (let entry; (entry = libc.readdir64(folder));) {
        names.push(Deno.UnsafePointerView.getCString(entry, DIRENT_NAME));
      }
      libc.closedir(folder);
      return names;
    },
  };
}
