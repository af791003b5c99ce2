import type { Clock } from "../../lib/base/async/clock.ts";
import { refusal } from "../../lib/features/computer/refusals.ts";

/** How long an agent waits for a lock, or for the user. */
export const MAX_WAIT_MS = 60_000;

/** Rejects with the signal's reason if it aborts first. */
export function sleep(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => (cancel(), reject(signal.reason));
    const cancel = clock.after(ms, () => (signal.removeEventListener("abort", abort), resolve()));
    signal.addEventListener("abort", abort);
  });
}

/** Those who wait for a lock, oldest first. */
export class WaitingLine {
  #waiting = new Set<() => void>();

  constructor(private clock: Clock) {}

  /** Resolves once `tryTake`, tried now and at each `advance`, has taken the lock. */
  join(tryTake: () => boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      if (tryTake()) return resolve();
      const leave = () => {
        this.#waiting.delete(attempt);
        signal.removeEventListener("abort", abort);
        cancel();
      };
      const attempt = () => tryTake() && (leave(), resolve());
      const abort = () => (leave(), reject(signal.reason));
      const cancel = this.clock.after(MAX_WAIT_MS, () => {
        leave();
        reject(refusal("computer-busy"));
      });
      signal.addEventListener("abort", abort);
      this.#waiting.add(attempt);
    });
  }

  advance(): void {
    for (const attempt of this.#waiting) attempt();
  }
}
