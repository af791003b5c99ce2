import type { Clock } from "./clock.ts";

/** A run during which the computer slept, or its clock was set, can seem to have taken hours. */
const MAX_REST_MS = 30_000;

/**
 * Runs a job when asked: never two at once, and once for all the requests that came meanwhile.
 * It rests after each run for as long as the run took, up to `MAX_REST_MS`.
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
      const ms = Math.max(restMs, Math.min(clock.now() - start, MAX_REST_MS));
      await new Promise<void>((rested) => clock.after(ms, rested));
    }
    this.#isBusy = false;
  }
}
