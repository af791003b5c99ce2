/** Keeps long work from holding up the thread that also serves terminals. */
import { setImmediate } from "node:timers";

const SLICE_MS = 4;

let lastTurn: Promise<void> = Promise.resolve();

/** Each caller goes on in a turn of the event loop of its own, so input is served between them. */
export function giveWay(): Promise<void> {
  return lastTurn = lastTurn.then(() => new Promise((resolve) => void setImmediate(resolve)));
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
