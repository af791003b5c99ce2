/** The daemon has no network permission, so it asks libc. Its macOS numbers are not yet run. */
import { errno } from "./errno.ts";
import { LIBC_PATH } from "./libc_path.ts";

const IS_DARWIN = Deno.build.os === "darwin";
const SOCK_STREAM = 1;
const EADDRINUSE = IS_DARWIN ? 48 : 98;
/** Each address family's number, and the size of its `sockaddr`. */
const FAMILIES = [[2, 16], [IS_DARWIN ? 30 : 10, 28]];

const libc = Deno.dlopen(LIBC_PATH, {
  socket: { parameters: ["i32", "i32", "i32"], result: "i32" },
  bind: { parameters: ["i32", "buffer", "u32"], result: "i32" },
  close: { parameters: ["i32"], result: "i32" },
}).symbols;

/** Whether no socket on any address has the TCP port. It binds for a moment, and never listens. */
export function isPortFree(port: number): boolean {
  return FAMILIES.every(([family, size]) => {
    const fd = libc.socket(family, SOCK_STREAM, 0);
    if (fd < 0) return true;
    const address = new Uint8Array(size);
    // A BSD address starts with its length and a one-byte family; Linux's with a two-byte family.
    address.set([...(IS_DARWIN ? [size, family] : [family, 0]), port >> 8, port & 0xff]);
    const isTaken = libc.bind(fd, address, size) !== 0 && errno[0] === EADDRINUSE;
    libc.close(fd);
    return !isTaken;
  });
}
