import type { Clock } from "../../lib/base/async/clock.ts";
import { WaitingLine } from "./waiting.ts";

const MAX_HOLDERS = 4;

/** Which agent may act on each app. An agent holds one lease at most, so none can deadlock. */
export class Leases {
  #apps = new Map<unknown, string>();
  #line: WaitingLine;

  constructor(clock: Clock) {
    this.#line = new WaitingLine(clock);
  }

  /** Gives up the holder's lease on any other app, and waits for this one. */
  async take(holder: unknown, app: string, signal: AbortSignal): Promise<void> {
    if (this.#apps.get(holder) === app) return;
    this.release(holder);
    await this.#line.join(() => {
      const isFree = this.#apps.size < MAX_HOLDERS &&
        !this.#apps.values().some((one) => one === app);
      if (isFree) this.#apps.set(holder, app);
      return isFree;
    }, signal);
  }

  release(holder: unknown): void {
    if (this.#apps.delete(holder)) this.#line.advance();
  }
}
