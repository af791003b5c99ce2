/** Tells listeners that something changed, and lets a caller wait until a condition holds. */
export class Changes {
  #listeners = new Set<() => void>();

  /** Returns the function that stops listening. */
  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  notify(): void {
    for (const listener of this.#listeners) listener();
  }

  /** Resolves true once `holds`, now or after a change; false if `ms` pass or `signal` aborts. */
  until(holds: () => boolean, options: { ms?: number; signal?: AbortSignal }): Promise<boolean> {
    const { ms, signal } = options;
    if (holds()) return Promise.resolve(true);
    if (signal?.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const finish = (held: boolean) => {
        stop();
        clearTimeout(timer);
        signal?.removeEventListener("abort", giveUp);
        resolve(held);
      };
      const giveUp = () => finish(false);
      const stop = this.listen(() => holds() && finish(true));
      const timer = ms === undefined ? undefined : setTimeout(giveUp, ms);
      signal?.addEventListener("abort", giveUp);
    });
  }
}
