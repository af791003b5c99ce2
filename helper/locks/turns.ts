import type { Clock } from "../../lib/base/async/clock.ts";
import { WaitingLine } from "./waiting.ts";

/** Runs one job at a time, in order. The input lane is one of these, and the foreground another. */
export class Turns {
  #isTaken = false;
  #line: WaitingLine;

  constructor(clock: Clock) {
    this.#line = new WaitingLine(clock);
  }

  async run<T>(signal: AbortSignal, job: () => T | Promise<T>): Promise<T> {
    await this.#line.join(() => !this.#isTaken && (this.#isTaken = true), signal);
    try {
      return await job();
    } finally {
      this.#isTaken = false;
      this.#line.advance();
    }
  }
}
