import { delay } from "../../base/async/deadline.ts";
import { kernel } from "../platform/kernel.ts";
import { isAwaited, nextChild } from "./children.ts";

const REAP_DELAY_MS = 500;

/**
 * Adopts whatever leaves a terminal's process tree, and clears it away when it ends.
 *
 * It must not listen for SIGCHLD. Deno's handler can overwrite the errno of the thread that it
 * interrupts, and the file watcher's thread then ends the whole process.
 */
export async function adoptAndReapOrphans(): Promise<void> {
  if (!kernel.adoptOrphans()) return;
  while (true) {
    const started = nextChild();
    // With no child there is no descendant, and so no orphan before the next one starts.
    if (!await kernel.childEnded()) {
      await started;
      continue;
    }
    await delay(REAP_DELAY_MS);
    for (const pid of kernel.pids()) {
      if (!isAwaited(pid)) kernel.reap(pid);
    }
  }
}
