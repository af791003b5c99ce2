import { MAX_INPUT_BYTES } from "../../lib/base/limits.ts";

/** Base64 adds a third, and the result must also fit the limit. */
const CHUNK_BYTES = MAX_INPUT_BYTES / 4 * 3;

const MAX_QUEUED_INPUT_BYTES = 16 * 1024 * 1024;

/** Sends input in order, one chunk at a time, so that a key never lands inside a paste. */
export class InputQueue {
  #waiting: Uint8Array[] = [];
  #bytes = 0;
  #sending = false;

  constructor(private send: (chunk: Uint8Array) => Promise<unknown>) {}

  /** Takes all of `bytes`, or returns false and takes none. */
  push(bytes: Uint8Array): boolean {
    if (this.#bytes + bytes.length > MAX_QUEUED_INPUT_BYTES) return false;
    this.#bytes += bytes.length;
    this.#waiting.push(bytes);
    if (!this.#sending) this.#drain();
    return true;
  }

  async #drain(): Promise<void> {
    this.#sending = true;
    try {
      while (this.#bytes > 0) await this.send(this.#take());
    } catch {
      // The terminal's process has ended, which its tab shows.
      this.#waiting = [];
      this.#bytes = 0;
    }
    this.#sending = false;
  }

  #take(): Uint8Array {
    const chunk = new Uint8Array(Math.min(this.#bytes, CHUNK_BYTES));
    for (let filled = 0; filled < chunk.length;) {
      const next = this.#waiting.shift()!;
      const part = next.subarray(0, chunk.length - filled);
      chunk.set(part, filled);
      filled += part.length;
      if (part.length < next.length) this.#waiting.unshift(next.subarray(part.length));
    }
    this.#bytes -= chunk.length;
    return chunk;
  }
}
