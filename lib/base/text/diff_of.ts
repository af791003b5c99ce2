import { formatPatch, OMIT_HEADERS, structuredPatch } from "diff";

export const MAX_DIFFED_BYTES = 200_000;
const DIFF_TIMEOUT_MS = 200;

/** The hunks of a unified diff. Null if there are none, or a side is too large or is not text. */
export function diffOf(before: string, after: string): string | null {
  if ([before, after].some((text) => text.length > MAX_DIFFED_BYTES || text.includes("\0"))) {
    return null;
  }
  const [old, now] = [before, after].map((text) => text.replaceAll("\r\n", "\n"));
  const patch = structuredPatch("", "", old, now, "", "", { context: 3, timeout: DIFF_TIMEOUT_MS });
  return patch?.hunks.length ? formatPatch(patch, OMIT_HEADERS) : null;
}
