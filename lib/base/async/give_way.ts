/** Keeps long work from holding up the thread that also serves terminals. */
import { setImmediate } from "node:timers";

const SLICE_MS = 4;
const STEPS_AT_ONCE = 4;

let lastStep: Promise<void> = Promise.resolve();
let queued = 0;

/** With a real timer, since Deno seldom looks for input while it has other work ready. */
export function giveWay(): Promise<void> {
  return new Promise((resolve) => void setTimeout(resolve, 1));
}

/** Call before a step of a few milliseconds. Of many that come together, every few give way. */
export function beforeStep(): Promise<void> {
  const place = ++queued;
  return lastStep = lastStep.then(async () => {
    await (place % STEPS_AT_ONCE ? new Promise((resolve) => setImmediate(resolve)) : giveWay());
    if (place === queued) queued = 0;
  });
}

/** As `map`, giving way every few milliseconds. */
export async function mapInSlices<Item, Result>(
  items: Iterable<Item>,
  job: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let began = performance.now();
  for (const item of items) {
    results.push(job(item));
    if (performance.now() - began < SLICE_MS) continue;
    await giveWay();
    began = performance.now();
  }
  return results;
}
