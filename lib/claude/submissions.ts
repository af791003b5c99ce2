import { MAX_PROMPT_BYTES } from "../limits.ts";

/** Claude Code queues prompts while it works, so several can be on their way. */
const KEPT = 16;

/** What the owner has submitted at Claude Code's prompt, to tell it from anyone else's text. */
export class Submissions {
  #keys = "";
  #waiting: string[] = [];

  /** The keys hold what has not been echoed yet, and the draft what was recalled or corrected. */
  type(keys: string, draft: () => string): void {
    this.#keys = (this.#keys + keys).slice(-MAX_PROMPT_BYTES);
    if (!keys.includes("\r")) return;
    this.add(`${this.#keys}\n${draft()}`);
    this.#keys = "";
  }

  add(text: string): void {
    if (text.includes("#")) this.#waiting = [...this.#waiting, text.toLowerCase()].slice(-KEPT);
  }

  /** Whether the owner submitted `#name`. Each time counts once. */
  takeMention(name: string): boolean {
    const index = this.#waiting.findIndex((text) => text.includes(`#${name}`));
    return index !== -1 && this.#waiting.splice(index, 1).length > 0;
  }
}
