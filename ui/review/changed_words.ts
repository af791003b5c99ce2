import { diffWordsWithSpace } from "diff";
import type { Line } from "./patch.ts";

const MAX_LINE_LENGTH = 500;
const MAX_EDITS = 24;
/** Below this share in common, a line was rewritten and marks would be noise. */
const MIN_SHARED = 0.4;

/** Where a line differs from its partner: offsets that start and end each stretch, in turn. */
export function changedWords(line: Line): number[] {
  const { partner } = line;
  if (!partner || Math.max(line.text.length, partner.text.length) > MAX_LINE_LENGTH) return [];
  const [before, after] = line.kind === "removed" ? [line, partner] : [partner, line];
  const parts = diffWordsWithSpace(before.text, after.text, { maxEditLength: MAX_EDITS }) ?? [];
  const edges: number[] = [];
  let [at, shared] = [0, 0];
  for (const { value, added, removed } of parts) {
    if (line.kind === "removed" ? added : removed) continue;
    const end = at + value.length;
    if (!added && !removed) shared += value.trim().length;
    else if (edges.length > 0 && line.text.slice(edges.at(-1), at).trim() === "") {
      edges[edges.length - 1] = end;
    } else edges.push(at, end);
    at = end;
  }
  const longer = Math.max(before.text.trim().length, after.text.trim().length);
  return shared >= longer * MIN_SHARED ? edges : [];
}
