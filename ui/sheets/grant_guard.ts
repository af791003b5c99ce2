/** Decides whether a click on a grant button was meant. Times are the page's, in milliseconds. */

export const STILL_MS = 500;

interface Press {
  at: number;
  trusted: boolean;
  primary: boolean;
}

interface Click {
  trusted: boolean;
  /** The click count. A key and an assistive tool both give 0. */
  detail: number;
}

export class GrantGuard {
  #place: string | null = null;
  #since = 0;
  #armedAt: number | null = null;
  #press: "none" | "good" | "bad" = "none";

  get armed(): boolean {
    return this.#armedAt !== null;
  }

  /**
   * Call it for each frame, and just before a press or a click. `place` says where the button is
   * on the screen, and is null while it is hidden, covered or in a window without focus.
   */
  observe(place: string | null, now: number): void {
    if (place === null || place !== this.#place) {
      this.#place = place;
      this.#since = now;
      this.#armedAt = null;
      if (this.#press === "good") this.#press = "bad";
    } else if (now - this.#since >= STILL_MS) {
      this.#armedAt ??= now;
    }
  }

  /** `at` is when the user pressed, which is earlier than now if the page was busy. */
  press({ at, trusted, primary }: Press): void {
    const good = trusted && primary && this.#armedAt !== null && at >= this.#armedAt;
    this.#press = good ? "good" : "bad";
  }

  /** The pointer was released and no click followed, or the press began somewhere else. */
  release(): void {
    this.#press = "none";
  }

  /** Keys must never get as far as a click, since one looks just like an assistive press. */
  accepts({ trusted, detail }: Click, assistive: boolean): boolean {
    const press = this.#press;
    this.#press = "none";
    if (!trusted || !this.armed) return false;
    return detail >= 1 && press !== "none" ? press === "good" : assistive;
  }
}
