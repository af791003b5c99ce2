/** What the owner does to the worktree from the diff. */
import { signal } from "@preact/signals";
import type { ChangedFile } from "../../lib/features/review/api.ts";
import { call } from "../link/daemon.ts";
import { attempt } from "../model/toasts.ts";

const MAX_UNDOABLE = 20;

interface Discarded {
  kept: number;
  path: string;
  isHunk: boolean;
}

export class Edits {
  /** Oldest first. */
  readonly discarded = signal<readonly Discarded[]>([]);
  #isBusy = false;

  constructor(private agent: string) {}

  /** `hash` is of the diff that the owner is looking at. */
  discard({ path, hash }: Pick<ChangedFile, "path" | "hash">, hunk?: number): Promise<void> {
    return this.#alone(async () => {
      const { kept } = await call("review.discard", { id: this.agent, path, hash, hunk });
      const done = { kept, path, isHunk: hunk !== undefined };
      this.discarded.value = [...this.discarded.value, done].slice(-MAX_UNDOABLE);
    });
  }

  undo(): Promise<void> {
    return this.#alone(async () => {
      const last = this.discarded.value.at(-1);
      if (!last) return;
      await call("review.undo", { id: this.agent, kept: last.kept });
      this.discarded.value = this.discarded.value.slice(0, -1);
    });
  }

  openEditor(place: { path: string; line: number; version?: string }): void {
    attempt(call("review.edit", { id: this.agent, ...place }));
  }

  /** A second click must not land on whatever takes the first one's place. */
  async #alone(job: () => Promise<void>): Promise<void> {
    if (this.#isBusy) return;
    this.#isBusy = true;
    await attempt(job());
    this.#isBusy = false;
  }
}
