/** Follows whether a terminal has shown the owner's keys. Other output says nothing about them. */
import type { Showing } from "./status.ts";

// deno-lint-ignore no-control-regex -- an escape sequence, or any one character
const KEY = /\x1b(\[[\d;:]*[@-~]|O?.)?|./gsu;
/** Return, Ctrl-C and Ctrl-U. */
const CLEARING = ["\r", "\x03", "\x15"];
const BACKSPACE = "\x7f";

/** The part of a screen that only keys change. */
export interface Input {
  kind: Showing["input"];
  /** The draft and the cursor's place in it, or "". */
  draft: string;
}

export interface LastKey {
  agoMs: number;
  echoed: boolean;
  /** Text was typed into the input box, and has not shown there. */
  owesText: boolean;
}

export class OwnerKeys {
  /** Unset for a shell, where a job's output cannot be told from an echo. */
  readInput?: () => Input;
  #at = -Infinity;
  /** Set until the last key has been echoed. */
  #waiting: { before?: Input; isText: boolean } | null = null;
  #unshown = 0;

  last(now: number): LastKey {
    return { agoMs: now - this.#at, echoed: !this.#waiting, owesText: this.#unshown > 0 };
  }

  typed(keys: string, now: number): void {
    const before = this.readInput?.();
    const isInBox = before?.kind === "empty" || before?.kind === "draft";
    let isText = false;
    for (const [key] of keys.matchAll(KEY)) {
      isText = !/^\p{Cc}/u.test(key);
      if (isText && isInBox) this.#unshown++;
      else if (key === BACKSPACE) this.#unshown = Math.max(0, this.#unshown - 1);
      else if (CLEARING.includes(key)) this.#unshown = 0;
    }
    this.#at = now;
    this.#waiting = { before, isText: isText || this.#unshown > 0 };
  }

  /** After output. */
  look(): void {
    if (!this.#waiting?.before) return;
    const { before, isText } = this.#waiting;
    const { kind, draft } = this.readInput!();
    if (kind === before.kind && draft === before.draft) return;
    if (!isText || kind === "draft") this.settle();
  }

  /** For when the program is known to have taken every key so far. */
  settle(): void {
    this.#waiting = null;
    this.#unshown = 0;
  }
}
