import type { Clock } from "../../base/async/clock.ts";
import { refusal } from "../refusals.ts";

/** For one agent or shell session, so that none can crowd out the others or the owner. */
const BURST = 2000;
const PER_SECOND = 200;
const MAX_HELD = { connections: 512, requests: 512 };

interface Account {
  tokens: number;
  at: number;
  connections: number;
  requests: number;
}

/** How fast each caller may ask, and how much it may have open. */
export class Quotas {
  #accounts = new Map<string, Account>();

  constructor(private clock: Clock) {}

  /** Takes one, or refuses. Returns the function that gives it back. */
  take(caller: string, what: keyof typeof MAX_HELD): () => void {
    const now = this.clock.now();
    const refilled = ({ tokens, at }: Account) =>
      Math.min(BURST, tokens + Math.max(0, now - at) / 1000 * PER_SECOND);
    let account = this.#accounts.get(caller);
    if (!account) {
      for (const [key, other] of this.#accounts) {
        if (refilled(other) === BURST && !other.connections && !other.requests) {
          this.#accounts.delete(key);
        }
      }
      account = { tokens: BURST, at: now, connections: 0, requests: 0 };
      this.#accounts.set(caller, account);
    }
    account.tokens = refilled(account);
    account.at = now;
    if (account.tokens < 1 || account[what] >= MAX_HELD[what]) {
      throw refusal("too-many-requests");
    }
    account.tokens--;
    account[what]++;
    return () => void account[what]--;
  }
}
