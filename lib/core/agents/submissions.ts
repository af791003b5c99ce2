import { MAX_PROMPT_BYTES } from "../../base/limits.ts";

/** A CLI queues prompts while it works, so several can be on their way. */
const KEPT = 16;
// deno-lint-ignore no-control-regex -- such as the marks around a paste
const CONTROL_SEQUENCE = /\x1b\[[\d;:]*[~a-z]/gi;

/** What the owner has submitted at the agent's prompt, to tell it from anyone else's text. */
export class Submissions {
  #keys = "";
  #waiting: string[][] = [];

  /** The keys hold what has not been echoed yet, and the draft what was recalled or corrected. */
  type(keys: string, draft: () => string): void {
    this.#keys = (this.#keys + keys).slice(-MAX_PROMPT_BYTES);
    if (!keys.includes("\r")) return;
    this.add(this.#keys.replace(CONTROL_SEQUENCE, " "), draft());
    this.#keys = "";
  }

  /** The texts are views of one prompt. */
  add(...texts: string[]): void {
    if (texts.some((text) => text.includes("#"))) {
      this.#waiting = [...this.#waiting, texts].slice(-KEPT);
    }
  }

  /** For when none can be on its way any more. */
  clear(): void {
    this.#waiting = [];
  }

  /** Whether the owner submitted such a text. Each time counts once. Only those with a # are kept. */
  take(matches: (text: string) => boolean): boolean {
    const index = this.#waiting.findIndex((texts) => texts.some(matches));
    return index !== -1 && this.#waiting.splice(index, 1).length > 0;
  }
}
