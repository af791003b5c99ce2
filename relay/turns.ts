import type { Clock } from "../lib/base/async/clock.ts";
import type { EntryHeader } from "../lib/protocol/wire/entry.ts";
import { BURST_SECONDS, LIGHT_BURST, LIGHT_EVERY_MS, LOG_RATE_DIVISOR, TURN_MS } from "./limits.ts";
import { RateLimiter, RecentMap } from "./rate_limiter.ts";

/**
 * Decides who may try to append to a log. A flooder could win every race for the next position, so
 * when a light member or the admin's roster loses one, heavy members stand back until the loser has
 * had its turn. Only heavy members ever wait, and claiming turns makes a member heavy.
 */
export class Turns {
  readonly #attempts: RateLimiter;
  readonly #light: RateLimiter;
  readonly #owed = new RecentMap<{ writer: string; until: number }>();

  constructor(rate: number, private readonly clock: Clock) {
    const everyMs = 1000 * LOG_RATE_DIVISOR / rate;
    const burst = Math.max(1, rate * BURST_SECONDS / LOG_RATE_DIVISOR);
    this.#attempts = new RateLimiter({ everyMs, burst }, clock);
    this.#light = new RateLimiter({ everyMs: LIGHT_EVERY_MS, burst: LIGHT_BURST }, clock);
  }

  admit(group: string, writer: string): boolean {
    const owed = this.#owed.get(group);
    const othersTurn = owed && owed.writer !== writer && owed.until > this.clock.now();
    return !(othersTurn && this.#light.isEmpty(writer)) && this.#attempts.take(writer);
  }

  /** A `roster` here is the admin's: anyone else's is denied before it can lose. */
  lost({ group, kind }: Pick<EntryHeader, "group" | "kind">, writer: string): void {
    if (!this.#light.take(writer) && kind !== "roster") return;
    this.#owed.set(group, { writer, until: this.clock.now() + TURN_MS });
  }

  won(group: string, writer: string): void {
    this.#light.take(writer);
    const owed = this.#owed.get(group);
    if (owed?.writer === writer) owed.until = 0;
  }
}
