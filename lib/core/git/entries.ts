import { giveWay } from "../../base/async/give_way.ts";

const ENTRIES_AT_ONCE = 10_000;

/**
 * Visits the entries of output that was asked for with -z, giving way now and then. It makes no
 * string of them, since a list of the index has one for every file.
 */
export async function eachEntry(
  list: Uint8Array,
  visit: (start: number, end: number) => void,
): Promise<void> {
  const bytes = new Uint8Array(list.buffer, list.byteOffset, list.length);
  for (let start = 0, end, count = 1; (end = bytes.indexOf(0, start)) !== -1; start = end + 1) {
    visit(start, end);
    if (count++ % ENTRIES_AT_ONCE === 0) await giveWay();
  }
}
