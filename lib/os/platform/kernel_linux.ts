import { errno } from "./errno.ts";
import type { Kernel, ProcessInfo } from "./kernel_api.ts";
import { LIBC_PATH } from "./libc_path.ts";
import { openProcFiles } from "./proc_files.ts";

const SOL_SOCKET = 1;
const SO_PEERCRED = 17;
const SO_PEERPIDFD = 77;
const PR_SET_DUMPABLE = 4;
const PR_SET_CHILD_SUBREAPER = 36;
const POLLIN = 1;
const P_ALL = 0;
const WNOHANG = 1;
const WEXITED = 4;
const WNOWAIT = 0x1000000;
const SIGINFO_BYTES = 128;
const ENOPROTOOPT = 92;
const PTS_MAJOR = 136;
const MAX_POLLS = 1000;

export function linuxKernel(): Kernel {
  const libc = Deno.dlopen(LIBC_PATH, {
    getsockopt: { parameters: ["i32", "i32", "i32", "buffer", "buffer"], result: "i32" },
    prctl: { parameters: ["i32", "u64", "u64", "u64", "u64"], result: "i32" },
    close: { parameters: ["i32"], result: "i32" },
    poll: { parameters: ["buffer", "u64", "i32"], result: "i32" },
    waitpid: { parameters: ["i32", "pointer", "i32"], result: "i32" },
    waitid: { parameters: ["i32", "u32", "buffer", "i32"], result: "i32", nonblocking: true },
  }).symbols;
  const proc = openProcFiles();
  const childInfo = new Uint8Array(SIGINFO_BYTES);

  function process(pid: number): ProcessInfo | null {
    const stat = proc.text(`${pid}/stat`);
    if (!stat) return null;
    // The name before the last ")" is the process's to choose. proc(5) numbers the rest from 3.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const field = (number: number) => Number(fields[number - 3]);
    return {
      pid,
      parent: field(4),
      group: field(5),
      session: field(6),
      foreground: field(8),
      started: field(22),
      zombie: fields[0] === "Z",
    };
  }

  function socketOption(fd: number, option: number, into: Int32Array<ArrayBuffer>): boolean {
    return libc.getsockopt(fd, SOL_SOCKET, option, into, Uint32Array.of(into.byteLength)) === 0;
  }

  /** Whether the very process that connected still runs. Before Linux 6.5 its pid must do. */
  function peerLives(fd: number): boolean {
    const pidfd = new Int32Array(1);
    if (!socketOption(fd, SO_PEERPIDFD, pidfd)) return errno[0] === ENOPROTOOPT;
    const wanted = Int32Array.of(pidfd[0], POLLIN);
    // A signal interrupts even a poll that does not wait. Its handler may also change errno, so
    // every failure is tried again.
    let ended = -1;
    for (let tries = 0; ended < 0 && tries < MAX_POLLS; tries++) ended = libc.poll(wanted, 1n, 0);
    libc.close(pidfd[0]);
    return ended === 0;
  }

  return {
    process,
    peerOf(fd) {
      const credentials = new Int32Array(3);
      if (!socketOption(fd, SO_PEERCRED, credentials)) return null;
      const [pid, uid] = credentials;
      const found = process(pid);
      return { uid: uid >>> 0, process: peerLives(fd) ? found : null };
    },
    pids() {
      const names = proc.names("");
      if (!names) throw new Error("/proc cannot be listed");
      return names.map(Number).filter((pid) => pid > 0);
    },
    environmentOf: (pid) => proc.text(`${pid}/environ`).split("\0").filter(Boolean),
    argumentsOf: (pid) => proc.text(`${pid}/cmdline`).split("\0").filter(Boolean),
    adoptOrphans: () => libc.prctl(PR_SET_CHILD_SUBREAPER, 1n, 0n, 0n, 0n) === 0,
    childEnded: async () => await libc.waitid(P_ALL, 0, childInfo, WEXITED | WNOWAIT) === 0,
    programOf: (pid) => proc.link(`${pid}/exe`) || proc.text(`${pid}/comm`).trim(),
    terminalOf(pid) {
      const stat = proc.text(`${pid}/stat`);
      // Field 7, whose minor number lies on both sides of the major.
      const device = Number(stat.slice(stat.lastIndexOf(")") + 2).split(" ")[4]);
      if (!device) return null;
      const [major, minor] = [(device >> 8) & 0xfff, (device & 0xff) | ((device >>> 20) << 8)];
      return major === PTS_MAJOR ? `/dev/pts/${minor}` : `/dev/char/${major}:${minor}`;
    },
    reap: (pid) => void libc.waitpid(pid, null, WNOHANG),
    protectMemory: () => void libc.prctl(PR_SET_DUMPABLE, 0n, 0n, 0n, 0n),
    isSignedLikeUs: () => true,
  };
}
