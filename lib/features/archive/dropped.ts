/** The list of tracked files that an archive left out, since the repository has their exact bytes. */
import * as z from "zod";
import { InnerPath, ObjectId } from "../../base/text/checked.ts";
import { refusal } from "./refusals.ts";

/** The list is only ever handled in parts, so that terminals do not wait for it. */
export const BATCH_FILES = 1000;

const Dropped = z.object({
  path: InnerPath,
  id: ObjectId,
  size: z.int(),
  mode: z.int(),
  mtime: z.number(),
});
export type Dropped = z.infer<typeof Dropped>;
const Batch = z.array(Dropped);

export interface DroppedList {
  count: number;
  /** Throws on reaching a part that is damaged, or an end that comes too soon. */
  batches: Iterable<Dropped[]>;
}

/** From the manifest, where format 1 has it. */
export function droppedInArray(files: unknown[]): DroppedList {
  function* parts() {
    for (let at = 0; at < files.length; at += BATCH_FILES) yield files.slice(at, at + BATCH_FILES);
  }
  return { count: files.length, batches: checked(parts(), files.length) };
}

/** From a file with one JSON array on each line. */
export function droppedInLines(bytes: Uint8Array, count: number): DroppedList {
  function* parts() {
    for (let from = 0, to; (to = bytes.indexOf(10, from)) !== -1; from = to + 1) {
      try {
        yield JSON.parse(new TextDecoder().decode(bytes.subarray(from, to)));
      } catch {
        throw refusal("archive-damaged");
      }
    }
  }
  return { count, batches: checked(parts(), count) };
}

function* checked(parts: Iterable<unknown>, count: number): Generator<Dropped[]> {
  for (const part of parts) {
    const files = Batch.safeParse(part).data;
    if (!files) throw refusal("archive-damaged");
    count -= files.length;
    yield files;
  }
  if (count !== 0) throw refusal("archive-damaged");
}
