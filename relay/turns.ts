import type { Clock } from "../lib/wire/clock.ts";
import { BURST_SECONDS, LOG_RATE_DIVISOR, TURN_MS } from "./limits.ts";
import { RateLimiter, RecentMap } from "./rate_limiter.ts";

/**
 * Decides who may try to append to a log. A flooder could win every race for the next position, so
 * when a light writer loses one, heavy writers stand back until it has had its turn. Only heavy
 * writers ever wait, so losing on purpose holds up nobody else.
 */
export class Turns {
  readonly #limiter: RateLimiter;
  readonly #owed = new RecentMap<{ writer: string; until: number }>();

  constructor(rate: number, private readonly clock: Clock) {
    const everyMs = 1000 * LOG_RATE_DIVISOR / rate;
    const burst = Math.max(1, rate * BURST_SECONDS / LOG_RATE_DIVISOR);
    this.#limiter = new RateLimiter({ everyMs, burst }, clock);
  }

  admit(group: string, writer: string): boolean {
    const owed = this.#owed.get(group);
    const othersTurn = owed && owed.writer !== writer && owed.until > this.clock.now();
    // An attempt out of turn is charged too, so a writer who keeps pushing stays heavy.
    const heavy = this.#limiter.isHeavy(writer);
    return this.#limiter.take(writer) && !(othersTurn && heavy);
  }

  lost(group: string, writer: string): void {
    if (this.#limiter.isHeavy(writer)) return;
    this.#owed.set(group, { writer, until: this.clock.now() + TURN_MS });
  }

  won(group: string, writer: string): void {
    const owed = this.#owed.get(group);
    if (owed?.writer === writer) owed.until = 0;
  }
}
