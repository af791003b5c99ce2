/** Non-blocking descriptors through libc. Not yet run on macOS. */
import type { Server, Socket } from "node:net";
import { EAGAIN, errno } from "./errno.ts";
import { LIBC_PATH } from "./libc_path.ts";

/** From <sys/filio.h> on macOS, and <asm/ioctls.h> on Linux. */
const FIOCLEX = Deno.build.os === "darwin" ? 0x20006601n : 0x5451n;

const EINTR = 4;
const F_GETFD = 1;
const MAX_INHERITED = 1024;

const libc = Deno.dlopen(LIBC_PATH, {
  // Both return an ssize_t. Its low half holds every count used here, and needs no BigInt.
  read: { parameters: ["i32", "buffer", "usize"], result: "i32" },
  write: { parameters: ["i32", "buffer", "usize"], result: "i32" },
  dup: { parameters: ["i32"], result: "i32" },
  pipe: { parameters: ["buffer"], result: "i32" },
  close: { parameters: ["i32"], result: "i32" },
  fcntl: { parameters: ["i32", "i32"], result: "i32" },
  ioctl: { parameters: ["i32", "usize"], result: "i32" },
}).symbols;

/** The other side has gone, or the descriptor is unusable. */
export const ENDED = -1;

function afterFailure(): number {
  return errno[0] === EAGAIN || errno[0] === EINTR ? 0 : ENDED;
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

/** Keeps `fd` from every program that this process starts later. */
export function closeOnExec(fd: number): void {
  // Not fcntl: its third argument is variadic, which FFI passes wrongly on Apple silicon.
  if (libc.ioctl(fd, FIOCLEX) !== 0) throw new Error(`ioctl failed with errno ${errno[0]}`);
}

/** Returns a second descriptor for the same open file, closed on exec. */
export function duplicate(fd: number): number {
  const copy = libc.dup(fd);
  if (copy < 0) throw new Error(`dup failed with errno ${errno[0]}`);
  closeOnExec(copy);
  return copy;
}

/** Both ends are closed on exec. They block, unless a stream takes them over. */
export function openPipe(): { read: number; write: number } {
  const ends = new Int32Array(2);
  if (libc.pipe(ends) !== 0) throw new Error(`pipe failed with errno ${errno[0]}`);
  ends.forEach(closeOnExec);
  return { read: ends[0], write: ends[1] };
}

export function closeDescriptor(fd: number): void {
  libc.close(fd);
}

/** Closes what a parent left open beyond the three streams, which it may be waiting to see closed. */
export function closeInherited(): void {
  for (let fd = 3; fd < MAX_INHERITED; fd++) {
    if (libc.fcntl(fd, F_GETFD) === 0) libc.close(fd);
  }
}

export function descriptorOf(socket: Socket | Server): number {
  return (socket as unknown as { _handle: { fd: number } })._handle.fd;
}
