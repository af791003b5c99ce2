/** Time, as the relay and its client are given it. */
export interface Clock {
  /** Unix milliseconds. */
  now(): number;
  /** Calls `act` once, `ms` from now. Returns a function that cancels the call. */
  after(ms: number, act: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, act) {
    const timer = setTimeout(act, ms);
    return () => clearTimeout(timer);
  },
};
