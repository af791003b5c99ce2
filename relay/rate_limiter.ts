import type { Clock } from "../lib/base/async/clock.ts";
import { MAX_RATE_KEYS } from "./limits.ts";

/**
 * A map that forgets its oldest keys rather than grow past `MAX_RATE_KEYS`. It keeps two
 * generations and drops the older whole, which costs nothing for each key.
 */
export class RecentMap<V> {
  #young = new Map<string, V>();
  #old = new Map<string, V>();

  get(key: string): V | undefined {
    return this.#young.get(key) ?? this.#old.get(key);
  }

  set(key: string, value: V): void {
    if (this.#young.size >= MAX_RATE_KEYS / 2) [this.#old, this.#young] = [this.#young, new Map()];
    this.#young.set(key, value);
  }
}

/** A token bucket for each key: `burst` at once, then one every `everyMs`. */
export class RateLimiter {
  readonly #buckets = new RecentMap<{ left: number; at: number }>();

  constructor(
    private readonly pace: { everyMs: number; burst: number },
    private readonly clock: Clock,
  ) {}

  take(key: string): boolean {
    const left = this.#left(key);
    this.#buckets.set(key, { left: left < 1 ? left : left - 1, at: this.clock.now() });
    return left >= 1;
  }

  isEmpty(key: string): boolean {
    return this.#left(key) < 1;
  }

  #left(key: string): number {
    const bucket = this.#buckets.get(key);
    if (!bucket) return this.pace.burst;
    const earned = Math.max(0, this.clock.now() - bucket.at) / this.pace.everyMs;
    return Math.min(this.pace.burst, bucket.left + earned);
  }
}
