import type { Changes } from "../../base/async/changes.ts";
import type { Clock } from "../../base/async/clock.ts";
import { releaseFreeMemory } from "../../os/platform/free_memory.ts";

const DELAY_MS = 20_000;

/** Trims now, and a while after each change, when the collector has freed what that left behind. */
export function trimMemory({ changes, clock }: { changes: Changes; clock: Clock }): void {
  let isDue = false;
  releaseFreeMemory();
  changes.listen(() => {
    if (isDue) return;
    isDue = true;
    clock.after(DELAY_MS, () => {
      isDue = false;
      releaseFreeMemory();
    });
  });
}
