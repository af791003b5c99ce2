/** Runs `fileWork` off the thread that serves terminals. Unlike a process, none outlives a crash. */
import { delay } from "../../base/async/deadline.ts";
import { requireDescriptors } from "../../base/trouble.ts";
import { type FileWork, fileWork } from "./file_work.ts";

const MAX_THREADS = 4;
/** Fewer files than this are not worth the start of another thread. */
const FILES_FOR_A_THREAD = 5000;
/** Deno ends the whole process if a thread cannot open its own. */
const DESCRIPTORS_FOR_A_THREAD = 16;

/** Text, so that it is inside every kind of build, and an upgrade cannot remove it. */
const SOURCE = `
const work = (${fileWork})();
onmessage = ({ data: { name, args } }) => Promise.try(work[name], args).then(
  (value) => postMessage({ value }),
  ({ message, code }) => postMessage({ error: { message, code } }),
);
postMessage({});`;

/** One call at a time. */
export type Call = <Name extends keyof FileWork>(
  name: Name,
  args: Parameters<FileWork[Name]>[0],
) => Promise<Awaited<ReturnType<FileWork[Name]>>>;

function replyOf<T>(worker: Worker): Promise<T> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data: { value, error } }) =>
      error ? reject(Object.assign(new Error(error.message), error)) : resolve(value);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message));
    };
  });
}

/** For one job, so that it waits for no other, and its memory goes when it ends. */
export class FileThreads implements Disposable {
  #workers: Worker[] = [];

  /** Shares out batches that hold `count` files in all. Even if it fails, no work goes on after it. */
  async each<Batch>(
    { count, batches }: { count: number; batches: Iterable<Batch> },
    job: (batch: Batch, call: Call, thread: number) => Promise<void>,
  ): Promise<void> {
    await this.#start(Math.ceil(count / FILES_FOR_A_THREAD));
    // The loop that fails closes this, which ends the others.
    const waiting = (function* () {
      yield* batches;
    })();
    const outcomes = await Promise.allSettled(this.#workers.map(async (worker, thread) => {
      const call: Call = (name, args) => {
        worker.postMessage({ name, args });
        return replyOf(worker);
      };
      for (const batch of waiting) await job(batch, call, thread);
    }));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }

  /** Each in a turn of its own, since a start holds up this thread. */
  async #start(wanted: number): Promise<void> {
    while (this.#workers.length < Math.min(wanted, MAX_THREADS, navigator.hardwareConcurrency)) {
      await delay(0);
      requireDescriptors(DESCRIPTORS_FOR_A_THREAD);
      const address = `data:text/javascript,${encodeURIComponent(SOURCE)}`;
      const worker = new Worker(address, { type: "module" });
      this.#workers.push(worker);
      await replyOf(worker);
    }
  }

  [Symbol.dispose](): void {
    for (const worker of this.#workers.splice(0)) worker.terminate();
  }
}
