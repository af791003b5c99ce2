/** The webview's events are pumped from a timer: often while something happens, seldom at rest. */

const BUSY_MS = 2;
const FOCUSED_MS = 12;
const BACKGROUND_MS = 50;
/** How long the pace stays quick after the last activity. */
const LINGER_MS = 400;

export interface Pumped {
  /** Handles the waiting events, and says what it found. */
  turn(): "busy" | "quiet" | "closed";
  focused(): boolean;
}

export class Pump {
  /** Settles once the window has closed. */
  readonly closed: Promise<void>;
  #close: () => void;
  #busyUntil = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private window: Pumped) {
    ({ promise: this.closed, resolve: this.#close } = Promise.withResolvers<void>());
    this.wake();
  }

  /** Reports activity that `turn` cannot see, and cuts a long wait short. */
  wake(): void {
    const resting = performance.now() >= this.#busyUntil;
    this.#busyUntil = performance.now() + LINGER_MS;
    if (resting) this.#schedule(0);
  }

  #schedule(delay: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#tick(), delay);
  }

  #tick(): void {
    const found = this.window.turn();
    if (found === "closed") return this.#close();
    if (found === "busy" || performance.now() < this.#busyUntil) return this.#schedule(BUSY_MS);
    this.#schedule(this.window.focused() ? FOCUSED_MS : BACKGROUND_MS);
  }
}
