/** Reads and writes on non-blocking descriptors through libc. Not yet run on macOS. */

const SYSTEM = Deno.build.os === "darwin"
  ? { library: "/usr/lib/libSystem.B.dylib", errno: "__error", EAGAIN: 35 }
  : { library: "libc.so.6", errno: "__errno_location", EAGAIN: 11 };

const EINTR = 4;

const libc = Deno.dlopen(SYSTEM.library, {
  // Both return an ssize_t. Its low half holds every count used here, and needs no BigInt.
  read: { parameters: ["i32", "buffer", "usize"], result: "i32" },
  write: { parameters: ["i32", "buffer", "usize"], result: "i32" },
  errno: { name: SYSTEM.errno, parameters: [], result: "pointer" },
}).symbols;

/** A view that is made once, because any call between a failure and its check could change errno. */
const errno = new Int32Array(Deno.UnsafePointerView.getArrayBuffer(libc.errno()!, 4));

/** The other side has gone, or the descriptor is unusable. */
export const ENDED = -1;

function afterFailure(): number {
  return errno[0] === SYSTEM.EAGAIN || errno[0] === EINTR ? 0 : ENDED;
}

/** Returns how many bytes it read: 0 when none are ready, or `ENDED`. */
export function readSome(fd: number, into: Uint8Array): number {
  const count = libc.read(fd, into as Uint8Array<ArrayBuffer>, BigInt(into.length));
  return count > 0 ? count : count === 0 ? ENDED : afterFailure();
}

/** Returns how many bytes the kernel took: 0 when it has no room, or `ENDED`. */
export function writeSome(fd: number, bytes: Uint8Array): number {
  const count = libc.write(fd, bytes as Uint8Array<ArrayBuffer>, BigInt(bytes.length));
  return count >= 0 ? count : afterFailure();
}
