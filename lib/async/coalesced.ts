import type { Clock } from "./clock.ts";

/**
 * Runs a job when asked: never two at once, and once for all the requests that came meanwhile.
 * It rests after each run for as long as the run took, so it uses at most half the time.
 */
export class Coalesced {
  #next: PromiseWithResolvers<void> | null = null;
  #isBusy = false;

  /** `job` must not reject. */
  constructor(
    private job: () => Promise<void>,
    private options: { clock: Clock; restMs: number },
  ) {}

  /** Resolves after a run that began after this call. */
  request(): Promise<void> {
    const { promise } = this.#next ??= Promise.withResolvers();
    if (!this.#isBusy) this.#runAll();
    return promise;
  }

  async #runAll(): Promise<void> {
    const { clock, restMs } = this.options;
    this.#isBusy = true;
    for (let run; (run = this.#next);) {
      this.#next = null;
      const start = clock.now();
      await this.job();
      run.resolve();
      await new Promise<void>((rested) =>
        clock.after(Math.max(restMs, clock.now() - start), rested)
      );
    }
    this.#isBusy = false;
  }
}
