import { ENDED } from "../../os/platform/descriptors.ts";

/** Input that a program has not read yet. */
export const MAX_QUEUED_INPUT_BYTES = 4 * 1024 * 1024;
/** Answers that a program has not read yet. They count apart, so a paste cannot crowd one out. */
export const MAX_QUEUED_ANSWER_BYTES = 64 * 1024;
/** Deno cannot wait for room in a PTY, so a full one is tried again, ever less often. */
const MAX_RETRY_MS = 64;

interface Entry {
  rest: Uint8Array;
  kind: "input" | "answer";
  done?: () => void;
}

const encoder = new TextEncoder();

/** Writes to a program in order, and never blocks. */
export class InputQueue {
  #writeSome: (bytes: Uint8Array) => number;
  #entries: Entry[] = [];
  #queued = { input: 0, answer: 0 };
  #timer?: ReturnType<typeof setTimeout>;
  #retryMs = 0;
  #closed = false;

  /** `writeSome` returns how many bytes it took, or `ENDED`. */
  constructor(writeSome: (bytes: Uint8Array) => number) {
    this.#writeSome = writeSome;
  }

  /** Resolves when all is written or the queue is closed. Past the limit it throws and queues nothing. */
  input(bytes: Uint8Array): Promise<void> {
    if (this.#queued.input + bytes.length > MAX_QUEUED_INPUT_BYTES) {
      throw new RangeError("The program is not reading its input.");
    }
    return new Promise((done) => this.#add({ rest: new Uint8Array(bytes), kind: "input", done }));
  }

  /** Past the limit the whole answer is dropped. */
  answer(text: string): void {
    const rest = encoder.encode(text);
    if (this.#queued.answer + rest.length > MAX_QUEUED_ANSWER_BYTES) return;
    this.#add({ rest, kind: "answer" });
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    for (const entry of this.#entries.splice(0)) entry.done?.();
    this.#queued = { input: 0, answer: 0 };
  }

  #add(entry: Entry): void {
    if (this.#closed || entry.rest.length === 0) return entry.done?.();
    this.#queued[entry.kind] += entry.rest.length;
    if (this.#entries.push(entry) === 1) this.#flush();
  }

  #flush(): void {
    while (this.#entries.length > 0) {
      const entry = this.#entries[0];
      const count = this.#writeSome(entry.rest);
      if (count === ENDED) return this.close();
      if (count === 0) {
        this.#timer = setTimeout(() => this.#flush(), this.#retryMs);
        this.#retryMs = Math.min(MAX_RETRY_MS, this.#retryMs * 2 || 1);
        return;
      }
      this.#retryMs = 0;
      this.#queued[entry.kind] -= count;
      entry.rest = entry.rest.subarray(count);
      if (entry.rest.length === 0) this.#entries.shift()!.done?.();
    }
  }
}
