/** Not yet run on macOS. Numbers are from XNU's sys/proc_info.h. */
import { kernel } from "./kernel.ts";
import { LIBC_PATH } from "./libc_path.ts";
import { type Listener, spellAddress } from "./listeners_api.ts";

const PROC_PIDLISTFDS = 1;
const PROC_PIDFDSOCKETINFO = 3;
const PROX_FDTYPE_SOCKET = 2;
const SOCKINFO_TCP = 2;
const TSI_S_LISTEN = 1;
const INI_IPV6 = 2;
/** Offsets in `struct socket_fdinfo`, whose `soi_proto.pri_tcp` starts at 264. */
const SOCKET = { kind: 256, port: 268, versions: 288, address6: 312, address4: 324, state: 344 };
/** More than the structure's 792 bytes. */
const SOCKET_BYTES = 1024;
const MAX_DESCRIPTORS = 65_536;

/** Sees only this user's processes, so another user's server counts as none. */
export function darwinListeners(): (port?: number) => Listener[] {
  const libc = Deno.dlopen(LIBC_PATH, {
    proc_pidinfo: { parameters: ["i32", "i32", "u64", "buffer", "i32"], result: "i32" },
    proc_pidfdinfo: { parameters: ["i32", "i32", "i32", "buffer", "i32"], result: "i32" },
  }).symbols;
  /** Each `struct proc_fdinfo` is a descriptor and its type. */
  const table = new Int32Array(2 * MAX_DESCRIPTORS);
  const socket = new Uint8Array(SOCKET_BYTES);
  const view = new DataView(socket.buffer);

  function* listenersOf(pid: number): Generator<Listener> {
    const words = libc.proc_pidinfo(pid, PROC_PIDLISTFDS, 0n, table, table.byteLength) / 4;
    for (let at = 0; at < words; at += 2) {
      const listens = table[at + 1] === PROX_FDTYPE_SOCKET &&
        libc.proc_pidfdinfo(pid, table[at], PROC_PIDFDSOCKETINFO, socket, SOCKET_BYTES) > 0 &&
        view.getInt32(SOCKET.kind, true) === SOCKINFO_TCP &&
        view.getInt32(SOCKET.state, true) === TSI_S_LISTEN;
      if (!listens) continue;
      // An int that holds the port in network order.
      const port = view.getUint16(SOCKET.port, false);
      const start = socket[SOCKET.versions] & INI_IPV6 ? SOCKET.address6 : SOCKET.address4;
      yield { address: spellAddress(socket.subarray(start, SOCKET.address6 + 16)), port, pid };
    }
  }

  return (wanted) =>
    kernel.pids().flatMap((pid) => [...listenersOf(pid)]).filter(({ port }) =>
      port === (wanted ?? port)
    );
}
