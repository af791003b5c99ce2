import { delay } from "../../base/async/deadline.ts";
import { kernel } from "../platform/kernel.ts";
import type { ProcessInfo } from "../platform/kernel_api.ts";
import { signal } from "./children.ts";

const GRACE_MS = 2000;
const GIVE_UP_MS = 5000;
const POLL_MS = 40;

interface Tree {
  /** A terminal's first process, which leads its session. */
  leader?: ProcessInfo | null;
  /** `NAME=value` entries that its processes inherit, which finds those that left the session. */
  marks: string[];
}

/** Ends every process of a tree: politely, then by force. */
export async function endTree({ leader, marks }: Tree): Promise<void> {
  const identity = ({ pid, started }: ProcessInfo) => `${pid}:${started}`;
  const members = new Set<string>();
  const strangers = new Set<string>();

  function isRoot(process: ProcessInfo, sessionIsOurs: boolean): boolean {
    const id = identity(process);
    if (members.has(id) || (sessionIsOurs && process.session === leader!.pid)) return true;
    if (strangers.has(id) || process.started < (leader?.started ?? 0)) return false;
    const environment = kernel.environmentOf(process.pid);
    if (environment.some((entry) => marks.includes(entry))) return true;
    // In the middle of an exec it has none, so it is asked again.
    if (environment.length > 0) strangers.add(id);
    return false;
  }

  function living(): ProcessInfo[] {
    const all = kernel.pids().flatMap((pid) => kernel.process(pid) ?? [])
      .filter(({ pid, zombie }) => !zombie && pid !== Deno.pid);
    const holder = all.find(({ pid }) => pid === leader?.pid);
    const sessionIsOurs = Boolean(leader) && (!holder || holder.started === leader!.started);
    const children = Map.groupBy(all, ({ parent }) => parent);
    const found = new Set(all.filter((process) => isRoot(process, sessionIsOurs)));
    for (const { pid } of found) children.get(pid)?.forEach((child) => found.add(child));
    return [...found];
  }

  for (let waited = 0; waited < GIVE_UP_MS; waited += POLL_MS) {
    const processes = living();
    if (processes.length === 0) return;
    for (const process of processes) {
      if (waited >= GRACE_MS) signal(process.pid, "SIGKILL");
      else if (!members.has(identity(process))) {
        // An interactive shell ignores SIGTERM, and a server may take SIGHUP to mean "reload".
        for (const name of ["SIGHUP", "SIGTERM", "SIGCONT"] as const) signal(process.pid, name);
      }
      members.add(identity(process));
    }
    await delay(POLL_MS);
  }
}
