/** Through libc, as Deno reads /proc only for a process that has every permission. */
import { cString } from "./c_string.ts";
import { closeDescriptor, readSome } from "./descriptors.ts";
import { kernel } from "./kernel.ts";
import { LIBC_PATH } from "./libc_path.ts";
import { type Listener, spellAddress } from "./listeners_api.ts";

const O_CLOEXEC = 0o2000000;
const TCP_LISTEN = "0A";
/** Offsets in `struct linux_dirent64`. */
const ENTRY = { length: 16, name: 19 };
const CHUNK_BYTES = 16 * 1024;
const MAX_REMEMBERED = 1000;

export function linuxListeners(): (port?: number) => Listener[] {
  const libc = Deno.dlopen(LIBC_PATH, {
    open: { parameters: ["buffer", "i32"], result: "i32" },
    getdents64: { parameters: ["i32", "buffer", "usize"], result: "i32" },
    readlink: { parameters: ["buffer", "buffer", "usize"], result: "i32" },
  }).symbols;
  const chunk = new Uint8Array(CHUNK_BYTES);
  const decoder = new TextDecoder();
  const open = (path: string) => libc.open(cString(path), O_CLOEXEC);
  /** Where each socket was last found, which saves searching every process again. */
  const lastSeen = new Map<string, { pid: number; link: string }>();

  /** The rows of a socket table that listen. The kernel lists those first. */
  function listeningRows(table: string): string[][] {
    const fd = open(`/proc/net/${table}`);
    if (fd < 0) return [];
    let text = "";
    for (let size; !/^ *\d+: \S+ \S+ 0[^A] /m.test(text) && (size = readSome(fd, chunk)) > 0;) {
      text += decoder.decode(chunk.subarray(0, size));
    }
    closeDescriptor(fd);
    return text.split("\n").map((row) => row.trim().split(/ +/))
      .filter((row) => row[3] === TCP_LISTEN);
  }

  function descriptors(pid: number): string[] {
    const fd = open(`/proc/${pid}/fd`);
    if (fd < 0) return [];
    const links: string[] = [];
    const view = new DataView(chunk.buffer);
    for (let size; (size = libc.getdents64(fd, chunk, BigInt(chunk.length))) > 0;) {
      for (let at = 0; at < size; at += view.getUint16(at + ENTRY.length, true)) {
        const name = chunk.subarray(at + ENTRY.name, chunk.indexOf(0, at + ENTRY.name));
        links.push(`/proc/${pid}/fd/${decoder.decode(name)}`);
      }
    }
    closeDescriptor(fd);
    return links;
  }

  function holderOf(inode: string): number | null {
    const leadsThere = (link: string) => {
      const size = libc.readlink(cString(link), chunk, BigInt(chunk.length));
      return size > 0 && decoder.decode(chunk.subarray(0, size)) === `socket:[${inode}]`;
    };
    const known = lastSeen.get(inode);
    if (known && leadsThere(known.link)) return known.pid;
    if (lastSeen.size >= MAX_REMEMBERED) lastSeen.clear();
    // A dev server is more often a young process than an old one.
    for (const pid of kernel.pids().reverse()) {
      const link = descriptors(pid).find(leadsThere);
      if (!link) continue;
      lastSeen.set(inode, { pid, link });
      return pid;
    }
    return null;
  }

  return (wanted) =>
    ["tcp", "tcp6"].flatMap(listeningRows).flatMap((row) => {
      const [address, boundPort] = row[1].split(":");
      const port = parseInt(boundPort, 16);
      if (port !== (wanted ?? port)) return [];
      // The table prints each four bytes as a number in the processor's order.
      const words = Uint32Array.from(address.match(/.{8}/g)!, (word) => parseInt(word, 16));
      const pid = Number(row[7]) === Deno.uid() ? holderOf(row[9]) : null;
      return { address: spellAddress(new Uint8Array(words.buffer)), port, pid };
    });
}
