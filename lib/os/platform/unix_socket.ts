/** Not yet run on macOS. Numbers and layouts are from each system's sys/socket.h and sys/un.h. */
import { closeDescriptor, closeOnExec } from "./descriptors.ts";
import { LIBC_PATH } from "./libc_path.ts";
import { system } from "./system.ts";

const AF_UNIX = 1;
const SOCK_STREAM = 1;
/** Linux would otherwise wait for a listener whose queue is full. macOS refuses at once. */
const SOCK_NONBLOCK = system.name === "linux" ? 0o4000 : 0;
const PATH_OFFSET = 2;

const libc = Deno.dlopen(LIBC_PATH, {
  socket: { parameters: ["i32", "i32", "i32"], result: "i32" },
  connect: { parameters: ["i32", "buffer", "u32"], result: "i32" },
}).symbols;

/** Connects for a process that has given up its net permission. Null when nothing listens. */
export function connectUnix(path: string, { blocks = false } = {}): number | null {
  const name = new TextEncoder().encode(path);
  if (name.length > system.maxSocketPathBytes) return null;
  const address = new Uint8Array(PATH_OFFSET + name.length + 1);
  address.set(system.name === "darwin" ? [address.length, AF_UNIX] : [AF_UNIX, 0]);
  address.set(name, PATH_OFFSET);
  const fd = libc.socket(AF_UNIX, SOCK_STREAM | (blocks ? 0 : SOCK_NONBLOCK), 0);
  if (fd < 0) return null;
  closeOnExec(fd);
  if (libc.connect(fd, address, address.length) === 0) return fd;
  closeDescriptor(fd);
  return null;
}
