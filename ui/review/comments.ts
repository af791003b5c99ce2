/** An agent's comments. The daemon keeps a copy of the unsent ones, so that they outlast the window. */
import { batch, computed, signal } from "@preact/signals";
import type { LineComment, Remark } from "../../lib/features/review/api.ts";
import { MAX_COMMENTS } from "../../lib/features/review/limits.ts";
import { call, sentence } from "../link/daemon.ts";
import { attempt, note } from "../model/toasts.ts";
import { plural } from "../model/words.ts";

const TYPING_MS = 400;

export class Comments {
  readonly all = signal<readonly LineComment[]>([]);
  /** Sent ones and other people's. */
  readonly remarks = signal<readonly Remark[]>([]);
  readonly unsent = computed(() => this.all.value.length + this.inState("chosen").length);
  /** The comment in the editor, as it was when that opened, and what the editor holds now. */
  readonly editing = signal<LineComment | null>(null);
  readonly typed = signal("");
  /** Set when the editor should take the keyboard, until it has. */
  readonly wantsFocus = signal(false);
  readonly sending = signal(false);
  readonly failure = signal<string | null>(null);
  #typing: ReturnType<typeof setTimeout> | undefined;

  /** `current` brings up to date a comment that the daemon cannot follow. */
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
        // The daemon then keeps this version of the file, to follow the line from.
        this.#keep();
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

  inState(wanted: Remark["state"]): Remark[] {
    return this.remarks.value.filter(({ state }) => state === wanted);
  }

  mark(which: Remark | Remark[], state: "offered" | "chosen" | "closed"): void {
    const remarks = [which].flat().map(({ id }) => id);
    attempt(call("review.mark", { id: this.agent, remarks, state }));
  }

  /** Puts a sent comment back among the unsent. */
  repeat(remark: Remark): void {
    const { id: _, state: __, author, ...comment } = remark;
    if (author !== null) return this.mark(remark, "chosen");
    this.edit(comment);
    if (this.editing.value !== comment) return;
    this.save();
    this.mark(remark, "closed");
  }

  async send(): Promise<void> {
    this.save();
    if (this.sending.value || this.unsent.value === 0) return;
    const comments = this.all.value.map(this.current);
    this.#store(comments);
    this.sending.value = true;
    try {
      const remarks = this.inState("chosen").map(({ id }) => id);
      const { waitsFor } = await call("review.send", { id: this.agent, comments, remarks });
      this.#store(this.all.value.filter((comment) => !comments.includes(comment)));
      const count = plural(comments.length + remarks.length, "comment");
      note(`Queued ${count} for the agent. ${waitsFor ?? ""}`.trim());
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
    const [comments, begun] = [this.#withTyped(), this.editing.value];
    if (begun && !this.typed.value.trim()) comments.push({ ...begun, text: "" });
    attempt(call("review.draft", { id: this.agent, comments }));
  }

  #withTyped(): LineComment[] {
    const [saved, before] = [this.all.value, this.editing.value];
    const text = this.typed.value.trim();
    return (before && !saved.includes(before) ? [...saved, before] : saved)
      .flatMap((each) => each !== before ? each : text ? { ...each, text } : []);
  }
}
