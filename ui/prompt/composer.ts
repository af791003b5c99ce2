import { signal } from "@preact/signals";
import { Queue } from "../../lib/base/async/queue.ts";
import { MAX_ATTACHMENTS } from "../../lib/base/limits.ts";
import type { Uploaded } from "../../lib/core/agents/upload_file.ts";
import { tell } from "../link/daemon.ts";
import { type Incoming, uploadAll } from "./incoming.ts";

export interface Written {
  prompt: string;
  attachments: Uploaded[];
}

export function isBlank({ prompt, attachments }: Written): boolean {
  return !prompt.trim() && attachments.length === 0;
}

export function dropUploads(attachments: Uploaded[]): void {
  for (const { upload } of attachments) tell("upload.discard", { upload });
}

/** A prompt that is being written, wherever that is kept. */
export class Composer {
  /** Why the last files were not attached. */
  readonly problems = signal<string[]>([]);
  /** How many pastes and drops are still being read. */
  readonly busy = signal(0);
  #turns = new Queue();

  constructor(readonly read: () => Written, readonly edit: (change: Partial<Written>) => void) {}

  /** Resolves with whether all of them were attached. */
  attach(files: Incoming[] | Promise<Incoming[]>): Promise<boolean> {
    this.busy.value++;
    return this.#turns.run(async () => {
      const room = MAX_ATTACHMENTS - this.read().attachments.length;
      const { uploaded, problems } = await uploadAll(await files, room);
      this.problems.value = problems;
      this.edit({ attachments: [...this.read().attachments, ...uploaded] });
      return problems.length === 0;
    }).finally(() => this.busy.value--);
  }

  remove(attachment: Uploaded): void {
    this.edit({ attachments: this.read().attachments.filter((other) => other !== attachment) });
    dropUploads([attachment]);
  }

  /** Calls `send` now, or once the files that are on their way have come, unless one fails. */
  whenReady(send: () => void): void {
    if (this.busy.value === 0) return send();
    this.#turns.run(() => this.problems.value.length === 0 && send());
  }
}
