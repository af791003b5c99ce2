import { kernel } from "./kernel.ts";
import { type Listener, spellAddress } from "./listeners_api.ts";
import { openProcFiles } from "./proc_files.ts";

const TCP_LISTEN = "0A";
const MAX_REMEMBERED = 1000;

let opened: ReturnType<typeof openProcFiles> | undefined;

/** The rows of a socket table that listen. The kernel lists those first. */
function listeningRows(table: string): string[][] {
  const text = (opened ??= openProcFiles()).text(
    table,
    (text) => /^ *\d+: \S+ \S+ 0[^A] /m.test(text),
  );
  return text.split("\n").map((row) => row.trim().split(/ +/))
    .filter((row) => row[3] === TCP_LISTEN);
}

/** The ports that listen in a process's network namespace, from the lowest. */
export function portsListeningBeside(pid: number): number[] {
  const rows = [`${pid}/net/tcp`, `${pid}/net/tcp6`].flatMap(listeningRows);
  return [...new Set(rows.map((row) => parseInt(row[1].split(":")[1], 16)))].sort((a, b) => a - b);
}

/** Whether the first process of a namespace, which has a /proc of its own, is known to be the only one. */
export function isAloneInNamespace(pid: number): boolean {
  const names = (opened ??= openProcFiles()).names(`${pid}/root/proc`);
  return names?.filter((name) => /^\d+$/.test(name)).length === 1;
}

/** The name of this process's network namespace, or "". */
export function ownNetwork(): string {
  return (opened ??= openProcFiles()).link("self/ns/net");
}

export function linuxListeners(): (port?: number) => Listener[] {
  const proc = opened ??= openProcFiles();
  /** Where each socket was last found, which saves searching every process again. */
  const lastSeen = new Map<string, { pid: number; link: string }>();

  function descriptors(pid: number): string[] {
    return (proc.names(`${pid}/fd`) ?? []).map((name) => `${pid}/fd/${name}`);
  }

  function holderOf(inode: string): number | null {
    const leadsThere = (link: string) => proc.link(link) === `socket:[${inode}]`;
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
    ["net/tcp", "net/tcp6"].flatMap(listeningRows).flatMap((row) => {
      const [address, boundPort] = row[1].split(":");
      const port = parseInt(boundPort, 16);
      if (port !== (wanted ?? port)) return [];
      // The table prints each four bytes as a number in the processor's order.
      const words = Uint32Array.from(address.match(/.{8}/g)!, (word) => parseInt(word, 16));
      const pid = Number(row[7]) === Deno.uid() ? holderOf(row[9]) : null;
      return { address: spellAddress(new Uint8Array(words.buffer)), port, pid };
    });
}
