import { kernel } from "../platform/kernel.ts";

const REAP_DELAY_MS = 500;

/** Children whose exit status some other code is waiting for. */
const awaited = new Set<number>();

/** Every child is announced here as it starts, so that the reaper leaves its status alone. */
export function ownChild(pid: number, exited: Promise<unknown>): void {
  awaited.add(pid);
  const forget = () => awaited.delete(pid);
  exited.then(forget, forget);
}

/** Adopts whatever leaves a terminal's process tree, and clears it away when it ends. */
export function adoptAndReapOrphans(): void {
  kernel.adoptOrphans();
  let due = false;
  Deno.addSignalListener("SIGCHLD", () => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      for (const pid of kernel.pids()) {
        if (!awaited.has(pid)) kernel.reap(pid);
      }
    }, REAP_DELAY_MS);
  });
}

/** Signals a process, or with a negative number a group, that may have ended already. */
export function signal(pid: number, name: Deno.Signal): void {
  try {
    Deno.kill(pid, name);
  } catch (error) {
    const expected = [Deno.errors.NotFound, Deno.errors.PermissionDenied];
    if (!expected.some((kind) => error instanceof kind)) throw error;
  }
}
