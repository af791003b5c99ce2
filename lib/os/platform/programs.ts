/** What a process runs. Not yet run on macOS; its numbers are from sys/proc_info.h. */
import { LIBC_PATH } from "./libc_path.ts";
import { openProcFiles } from "./proc_files.ts";
import { openStartStrings } from "./start_strings.ts";

interface Programs {
  /** The kernel's word. Null when the process is gone or hides it. */
  executable(pid: number): string | null;
  /** The process's own word, which it can change. */
  arguments(pid: number): string[];
  /** The path that `path` means to the process. */
  resolve(pid: number, path: string): string;
}

const MAX_PATH_BYTES = 4096;
const PROC_PIDVNODEPATHINFO = 9;
/** Where `struct proc_vnodepathinfo` has the path of the working folder, and its size. */
const VNODE_PATHS = { folder: 152, size: 2352 };

function linux(): Programs {
  const proc = openProcFiles();
  return {
    executable: (pid) => proc.link(`${pid}/exe`).replace(/ \(deleted\)$/, "") || null,
    arguments: (pid) => proc.text(`${pid}/cmdline`).split("\0").filter(Boolean),
    resolve: (pid, path) => path.startsWith("/") ? path : `${proc.link(`${pid}/cwd`)}/${path}`,
  };
}

const text = (bytes: Uint8Array, length: number) =>
  new TextDecoder().decode(bytes.subarray(0, Math.max(0, length)));

function darwin(): Programs {
  const libc = Deno.dlopen(LIBC_PATH, {
    proc_pidinfo: { parameters: ["i32", "i32", "u64", "buffer", "i32"], result: "i32" },
    proc_pidpath: { parameters: ["i32", "buffer", "u32"], result: "i32" },
  }).symbols;
  const startStrings = openStartStrings();
  const bytes = new Uint8Array(MAX_PATH_BYTES);
  return {
    executable: (pid) => text(bytes, libc.proc_pidpath(pid, bytes, MAX_PATH_BYTES)) || null,
    arguments: (pid) => startStrings(pid).arguments,
    resolve(pid, path) {
      if (path.startsWith("/")) return path;
      const length = libc.proc_pidinfo(pid, PROC_PIDVNODEPATHINFO, 0n, bytes, VNODE_PATHS.size);
      const folder = bytes.subarray(VNODE_PATHS.folder);
      return `${length > 0 ? text(folder, folder.indexOf(0)) : ""}/${path}`;
    },
  };
}

export const programs: Programs = Deno.build.os === "darwin" ? darwin() : linux();
