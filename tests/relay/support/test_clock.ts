import type { Clock } from "../../../lib/base/async/clock.ts";

/** Runs with real time, and can also jump ahead, firing the timers that it passes. */
export class TestClock implements Clock {
  readonly #timers = new Set<{ due: number; arm(): void }>();
  #ahead = 0;

  now(): number {
    return Date.now() + this.#ahead;
  }

  after(ms: number, act: () => void): () => void {
    let handle: ReturnType<typeof setTimeout> | undefined;
    const cancel = () => {
      clearTimeout(handle);
      this.#timers.delete(timer);
    };
    const timer = {
      due: this.now() + ms,
      arm: () => {
        clearTimeout(handle);
        handle = setTimeout(() => (cancel(), act()), Math.max(0, timer.due - this.now()));
      },
    };
    this.#timers.add(timer);
    timer.arm();
    return cancel;
  }

  advance(ms: number): void {
    this.#ahead += ms;
    for (const timer of this.#timers) timer.arm();
  }
}
