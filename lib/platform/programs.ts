/** What a process runs. Not yet run on macOS; its numbers are from sys/proc_info.h and sysctl.h. */
import { cString } from "./c_string.ts";
import { LIBC_PATH } from "./libc_path.ts";

interface Programs {
  /** The kernel's word. Null when the process is gone or hides it. */
  executable(pid: number): string | null;
  /** The process's own word, which it can change. */
  arguments(pid: number): string[];
  /** The path that `path` means to the process. */
  resolve(pid: number, path: string): string;
}

const MAX_PATH_BYTES = 4096;
const MAX_ARGUMENT_BYTES = 1024 * 1024;
const O_CLOEXEC = 0o2000000;
const CTL_KERN = 1;
const KERN_PROCARGS2 = 49;
const PROC_PIDVNODEPATHINFO = 9;
/** Where `struct proc_vnodepathinfo` has the path of the working folder, and its size. */
const VNODE_PATHS = { folder: 152, size: 2352 };

const text = (bytes: Uint8Array, length: number | bigint) =>
  new TextDecoder().decode(bytes.subarray(0, Math.max(0, Number(length))));

// Through libc, as Deno reads /proc only for a process that has every permission.
function linux(): Programs {
  const libc = Deno.dlopen(LIBC_PATH, {
    readlink: { parameters: ["buffer", "buffer", "usize"], result: "isize" },
    open: { parameters: ["buffer", "i32"], result: "i32" },
    read: { parameters: ["i32", "buffer", "usize"], result: "isize" },
    close: { parameters: ["i32"], result: "i32" },
  }).symbols;
  const bytes = new Uint8Array(MAX_ARGUMENT_BYTES);
  const link = (pid: number, name: string) =>
    text(bytes, libc.readlink(cString(`/proc/${pid}/${name}`), bytes, BigInt(MAX_PATH_BYTES)));
  return {
    executable: (pid) => link(pid, "exe").replace(/ \(deleted\)$/, "") || null,
    arguments(pid) {
      const fd = libc.open(cString(`/proc/${pid}/cmdline`), O_CLOEXEC);
      if (fd < 0) return [];
      const all = text(bytes, libc.read(fd, bytes, BigInt(bytes.length)));
      libc.close(fd);
      return all.split("\0").filter(Boolean);
    },
    resolve: (pid, path) => path.startsWith("/") ? path : `${link(pid, "cwd")}/${path}`,
  };
}

function darwin(): Programs {
  const libc = Deno.dlopen(LIBC_PATH, {
    proc_pidinfo: { parameters: ["i32", "i32", "u64", "buffer", "i32"], result: "i32" },
    proc_pidpath: { parameters: ["i32", "buffer", "u32"], result: "i32" },
    sysctl: {
      parameters: ["buffer", "u32", "buffer", "buffer", "pointer", "usize"],
      result: "i32",
    },
  }).symbols;
  const bytes = new Uint8Array(MAX_ARGUMENT_BYTES);
  return {
    executable: (pid) => text(bytes, libc.proc_pidpath(pid, bytes, MAX_PATH_BYTES)) || null,
    arguments(pid) {
      const size = BigUint64Array.of(BigInt(bytes.length));
      const name = Int32Array.of(CTL_KERN, KERN_PROCARGS2, pid);
      if (libc.sysctl(name, name.length, bytes, size, null, 0n) !== 0) return [];
      // Their count, the executable's path and padding come first.
      const count = new DataView(bytes.buffer).getInt32(0, true);
      const all = text(bytes.subarray(4), size[0] - 4n).replace(/^[^\0]*\0+/, "");
      return all.split("\0").slice(0, count);
    },
    resolve(pid, path) {
      if (path.startsWith("/")) return path;
      const length = libc.proc_pidinfo(pid, PROC_PIDVNODEPATHINFO, 0n, bytes, VNODE_PATHS.size);
      const folder = bytes.subarray(VNODE_PATHS.folder);
      return `${length > 0 ? text(folder, folder.indexOf(0)) : ""}/${path}`;
    },
  };
}

export const programs: Programs = Deno.build.os === "darwin" ? darwin() : linux();
