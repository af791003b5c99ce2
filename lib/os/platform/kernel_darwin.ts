/** Not yet run on macOS. Numbers are from XNU's sys/un.h, sys/proc_info.h, sysctl.h and ptrace.h. */
import { isSignedLikeUs } from "./code_signature.ts";
import type { Kernel, ProcessInfo } from "./kernel_api.ts";
import { LIBC_PATH } from "./libc_path.ts";
import { openStartStrings } from "./start_strings.ts";

const SOL_LOCAL = 0;
const LOCAL_PEERTOKEN = 6;
/** Indexes into the eight words of an `audit_token_t`. */
const TOKEN = { euid: 1, pid: 5, pidVersion: 7 };
const PROC_PIDT_BSDINFOWITHUNIQID = 18;
/** Offsets in `struct proc_bsdinfowithuniqid`. */
const INFO = {
  status: 4,
  parent: 16,
  group: 100,
  terminal: 108,
  foreground: 112,
  startSeconds: 120,
  startMicroseconds: 128,
  pidVersion: 168,
  size: 192,
};
/** Offsets in `struct kinfo_proc`. */
const KINFO = {
  startSeconds: 0,
  startMicroseconds: 8,
  status: 36,
  parent: 560,
  group: 564,
  foreground: 576,
  size: 648,
};
const SZOMB = 5;
const CTL_KERN = 1;
const KERN_PROC = 14;
const KERN_PROC_PID = 1;
const PT_DENY_ATTACH = 31;
const WNOHANG = 1;
const NODEV = -1;
const S_IFCHR = 0o020000;
const PROC_PIDPATHINFO_MAXSIZE = 4096;
const MAX_PIDS = 100_000;

export function darwinKernel(): Kernel {
  const libc = Deno.dlopen(LIBC_PATH, {
    getsockopt: { parameters: ["i32", "i32", "i32", "buffer", "buffer"], result: "i32" },
    getsid: { parameters: ["i32"], result: "i32" },
    proc_pidinfo: { parameters: ["i32", "i32", "u64", "buffer", "i32"], result: "i32" },
    proc_pidpath: { parameters: ["i32", "buffer", "u32"], result: "i32" },
    devname: { parameters: ["i32", "u16"], result: "pointer" },
    proc_listallpids: { parameters: ["buffer", "i32"], result: "i32" },
    sysctl: {
      parameters: ["buffer", "u32", "buffer", "buffer", "pointer", "usize"],
      result: "i32",
    },
    ptrace: { parameters: ["i32", "i32", "pointer", "i32"], result: "i32" },
    waitpid: { parameters: ["i32", "pointer", "i32"], result: "i32" },
  }).symbols;
  const startStrings = openStartStrings();

  function pidInfo(pid: number): DataView | null {
    const bytes = new Uint8Array(INFO.size);
    // The argument 1 includes zombies.
    const length = libc.proc_pidinfo(pid, PROC_PIDT_BSDINFOWITHUNIQID, 1n, bytes, INFO.size);
    return length === INFO.size ? new DataView(bytes.buffer) : null;
  }

  function describe(pid: number, info: DataView): ProcessInfo {
    return {
      pid,
      parent: info.getUint32(INFO.parent, true),
      group: info.getUint32(INFO.group, true),
      session: libc.getsid(pid),
      foreground: info.getUint32(INFO.foreground, true),
      started: Number(info.getBigUint64(INFO.startSeconds, true)) * 1e6 +
        Number(info.getBigUint64(INFO.startMicroseconds, true)),
      zombie: info.getUint32(INFO.status, true) === SZOMB,
    };
  }

  /** Only sysctl gives the start of another user's process, such as Terminal's leader, `login`. */
  function describeForeign(pid: number): ProcessInfo | null {
    const bytes = new Uint8Array(KINFO.size);
    const size = BigUint64Array.of(BigInt(KINFO.size));
    const name = Int32Array.of(CTL_KERN, KERN_PROC, KERN_PROC_PID, pid);
    // With no such process it succeeds, and gives no bytes.
    if (libc.sysctl(name, name.length, bytes, size, null, 0n) !== 0 || size[0] === 0n) return null;
    const info = new DataView(bytes.buffer);
    return {
      pid,
      parent: info.getInt32(KINFO.parent, true),
      group: info.getInt32(KINFO.group, true),
      session: libc.getsid(pid),
      foreground: info.getInt32(KINFO.foreground, true),
      started: Number(info.getBigInt64(KINFO.startSeconds, true)) * 1e6 +
        info.getInt32(KINFO.startMicroseconds, true),
      zombie: info.getUint8(KINFO.status) === SZOMB,
    };
  }

  return {
    process(pid) {
      const info = pidInfo(pid);
      return info ? describe(pid, info) : describeForeign(pid);
    },
    peerOf(fd) {
      // The token is made now, for the process that last used the other end.
      const token = new Uint32Array(8);
      const size = Uint32Array.of(token.byteLength);
      if (libc.getsockopt(fd, SOL_LOCAL, LOCAL_PEERTOKEN, token, size) !== 0) return null;
      const pid = token[TOKEN.pid];
      const info = pidInfo(pid);
      const same = info?.getUint32(INFO.pidVersion, true) === token[TOKEN.pidVersion];
      return { uid: token[TOKEN.euid], process: info && same ? describe(pid, info) : null };
    },
    pids() {
      const pids = new Int32Array(MAX_PIDS);
      const count = libc.proc_listallpids(pids, pids.byteLength);
      if (count <= 0) throw new Error("Processes cannot be listed");
      return [...pids.subarray(0, count)].filter((pid) => pid > 0);
    },
    environmentOf: (pid) => startStrings(pid).environment,
    argumentsOf: (pid) => startStrings(pid).arguments,
    // macOS has no subreaper: launchd adopts every orphan, so none is waited for.
    adoptOrphans: () => false,
    childEnded: () => Promise.resolve(false),
    programOf(pid) {
      const path = new Uint8Array(PROC_PIDPATHINFO_MAXSIZE);
      const length = libc.proc_pidpath(pid, path, path.length);
      return new TextDecoder().decode(path.subarray(0, Math.max(0, length)));
    },
    terminalOf(pid) {
      const device = pidInfo(pid)?.getInt32(INFO.terminal, true) ?? NODEV;
      const name = device === NODEV ? null : libc.devname(device, S_IFCHR);
      return name && `/dev/${Deno.UnsafePointerView.getCString(name)}`;
    },
    reap: (pid) => void libc.waitpid(pid, null, WNOHANG),
    protectMemory: () => void libc.ptrace(PT_DENY_ATTACH, 0, null, 0),
    isSignedLikeUs,
  };
}
