/** An agent's unsent comments. The daemon keeps a copy, so that they outlast the window. */
import { batch, signal } from "@preact/signals";
import type { LineComment } from "../../lib/features/review/api.ts";
import { MAX_COMMENTS } from "../../lib/features/review/limits.ts";
import { call, sentence } from "../link/daemon.ts";
import { attempt, note } from "../model/toasts.ts";
import { plural } from "../model/words.ts";

const TYPING_MS = 400;

export class Comments {
  readonly all = signal<readonly LineComment[]>([]);
  /** The comment in the editor, as it was when that opened, and what the editor holds now. */
  readonly editing = signal<LineComment | null>(null);
  readonly typed = signal("");
  /** Set when the editor should take the keyboard, until it has. */
  readonly wantsFocus = signal(false);
  readonly sending = signal(false);
  readonly failure = signal<string | null>(null);
  #typing: ReturnType<typeof setTimeout> | undefined;

  /** `current` gives a comment the number that its line has now. */
  constructor(private agent: string, private current: (comment: LineComment) => LineComment) {}

  /** Opens the editor on a comment, new or saved. What it held before is saved. */
  edit(comment: LineComment): void {
    batch(() => {
      if (this.editing.value !== comment) {
        this.save();
        if (!this.all.value.includes(comment) && this.all.value.length >= MAX_COMMENTS) {
          this.failure.value = `One review holds ${MAX_COMMENTS} comments. Send these first.`;
          return;
        }
        this.editing.value = comment;
        this.typed.value = comment.text;
      }
      this.wantsFocus.value = true;
    });
  }

  /** The daemon gets the unfinished comment too, in case the window closes. */
  type(text: string): void {
    this.typed.value = text;
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#keep(), TYPING_MS);
  }

  /** Closes the editor and keeps its text. A comment left empty is removed. */
  save(): void {
    if (!this.editing.value) return;
    const comments = this.#withTyped();
    batch(() => {
      this.editing.value = null;
      this.#store(comments);
    });
  }

  cancel(): void {
    this.editing.value = null;
    this.#keep();
  }

  remove(comment: LineComment): void {
    this.#store(this.all.value.filter((other) => other !== comment));
  }

  async send(): Promise<void> {
    this.save();
    if (this.sending.value || this.all.value.length === 0) return;
    const comments = this.all.value.map(this.current);
    this.#store(comments);
    this.sending.value = true;
    try {
      await call("review.send", { id: this.agent, comments });
      this.#store(this.all.value.filter((comment) => !comments.includes(comment)));
      note(`Sent ${plural(comments.length, "comment")} to the agent.`);
    } catch (error) {
      this.failure.value = `${sentence(error)} Your comments are kept.`;
    } finally {
      this.sending.value = false;
    }
  }

  #store(comments: LineComment[]): void {
    this.all.value = comments;
    this.failure.value = null;
    this.#keep();
  }

  #keep(): void {
    clearTimeout(this.#typing);
    attempt(call("review.draft", { id: this.agent, comments: this.#withTyped() }));
  }

  #withTyped(): LineComment[] {
    const [saved, before] = [this.all.value, this.editing.value];
    const text = this.typed.value.trim();
    return (before && !saved.includes(before) ? [...saved, before] : saved)
      .flatMap((each) => each !== before ? each : text ? { ...each, text } : []);
  }
}
