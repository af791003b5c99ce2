import type { Clock } from "../../../base/async/clock.ts";
import { isRefusal } from "../../../protocol/wire/requests.ts";
import { MAX_RETRY_MS, MIN_RETRY_MS } from "./limits.ts";

/** Does one piece of work, and says in how many milliseconds there may be more. */
type Step = () => Promise<number>;

/** What a step returns when only `wake` can bring more work. */
export const IDLE = Infinity;

/** A wait that doubles with each failure, scattered so that clients do not return in step. */
export function retryDelay(failures: number): number {
  return Math.min(MAX_RETRY_MS, MIN_RETRY_MS * 2 ** failures) * (0.5 + Math.random() / 2);
}

/**
 * Runs a step over and over, backing off when it throws. Each friend and group has its own lane, so
 * one that is refused or slow holds up no other.
 */
export class Lane {
  readonly #done: Promise<void>;
  #stopped = false;
  #woken = false;
  #failures = 0;
  #resume = () => {};

  constructor(step: Step, private readonly clock: Clock) {
    this.#done = Promise.resolve().then(() => this.#run(step));
  }

  /** There may be work. This does not cut a back-off short. */
  wake(): void {
    this.#woken = true;
    if (this.#failures === 0) this.#resume();
  }

  /** What made the step fail may be over. */
  retry(): void {
    this.#failures = 0;
    this.wake();
  }

  stop(): Promise<void> {
    this.#stopped = true;
    this.#resume();
    return this.#done;
  }

  async #run(step: Step): Promise<void> {
    while (!this.#stopped) {
      this.#woken = false;
      let wait: number;
      try {
        wait = await step();
        this.#failures = 0;
        if (this.#woken) wait = 0;
      } catch (error) {
        // A rate limit passes by itself, so the wait for it does not grow.
        if (isRefusal(error, "slow-down")) this.#failures = 0;
        wait = retryDelay(this.#failures++);
      }
      if (wait > 0 && !this.#stopped) await this.#sleep(wait);
    }
  }

  async #sleep(ms: number): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const cancel = ms === IDLE ? undefined : this.clock.after(ms, resolve);
    this.#resume = resolve;
    await promise;
    cancel?.();
  }
}
