import type { Attachment } from "../../core/agents/attachments.ts";

/** Claude Code leaves out a file, or a range of its lines, of much more than this. */
const RANGE = { bytes: 40_000, lines: 1500 };
/** A longer text would crowd out the rest, so the model is left to read what it needs of it. */
const MAX_WHOLE_BYTES = 256 * 1024;
const MAX_RANGES = 12;
const NEWLINE = 10;

/** With an @, Claude Code gives the model the file along with the prompt. */
export function mention({ path, kind, bytes }: Attachment): string {
  if (kind !== "text" || bytes.length > MAX_WHOLE_BYTES) return `@${path}`;
  const ranges: string[] = [];
  let [first, firstByte] = [1, 0];
  for (let [line, end] = [1, 0]; end < bytes.length; line++) {
    end = bytes.indexOf(NEWLINE, end) + 1 || bytes.length;
    const isFull = end - firstByte >= RANGE.bytes || line - first + 1 === RANGE.lines;
    if (!isFull && end < bytes.length) continue;
    ranges.push(`@${path}#L${first}-${line}`);
    [first, firstByte] = [line + 1, end];
  }
  return ranges.length > 1 && ranges.length <= MAX_RANGES ? ranges.join(" ") : `@${path}`;
}
