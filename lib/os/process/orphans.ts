import { kernel } from "../platform/kernel.ts";
import { isAwaited } from "./children.ts";

const REAP_DELAY_MS = 500;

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
        if (!isAwaited(pid)) kernel.reap(pid);
      }
    }, REAP_DELAY_MS);
  });
}
