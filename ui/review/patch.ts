/** Reads one file's hunks. */
import type { LineComment } from "../../lib/features/review/api.ts";
import { MAX_QUOTE_LENGTH } from "../../lib/features/review/limits.ts";

export interface Line {
  kind: "context" | "added" | "removed";
  /** Its number in each version, or 0 in the one that lacks it. */
  old: number;
  new: number;
  text: string;
  /** The lines around it that are coloured together, itself among them. */
  passage: Line[];
  /** The line that it replaces, or that replaces it. */
  partner?: Line;
  /** It ends the file, with no line break. */
  unterminated?: boolean;
}

export interface Hunk {
  /** How many unchanged lines lie between it and the one before. */
  skipped: number;
  /** The function or heading that git found above it. */
  context: string;
  lines: Line[];
}

/** A line, as a comment remembers it. */
type Place = Pick<LineComment, "side" | "line" | "quote">;

/** A passage ends at the first blank line past the usual length, where a construct seldom spans. */
const PASSAGE_LINES = { usual: 60, most: 200 };
const HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)/s;

export function parseHunks(text: string): Hunk[] {
  const hunks: Hunk[] = [];
  const next = { old: 1, new: 1 };
  let passage: Line[] = [];
  for (const row of withoutUniformReturns(text).split("\n")) {
    const header = row[0] === "@" && HEADER.exec(row);
    if (header) {
      const [old, fresh] = [Number(header[1]), Number(header[2])];
      hunks.push({ skipped: Math.max(0, old - next.old), context: header[3], lines: [] });
      Object.assign(next, { old, new: fresh });
      passage = [];
      continue;
    }
    const lines = hunks.at(-1)?.lines;
    if (!lines || row === "") continue;
    if (row[0] === "\\") {
      lines.at(-1)!.unterminated = true;
      continue;
    }
    const kind = row[0] === "+" ? "added" : row[0] === "-" ? "removed" : "context";
    if (passage.length >= (row.length === 1 ? PASSAGE_LINES.usual : PASSAGE_LINES.most)) {
      passage = [];
    }
    const line: Line = {
      kind,
      old: kind === "added" ? 0 : next.old++,
      new: kind === "removed" ? 0 : next.new++,
      text: row.slice(1),
      passage,
    };
    lines.push(line);
    passage.push(line);
  }
  for (const { lines } of hunks) {
    for (const [left, right] of sideBySide(lines)) {
      if (left && right && left !== right) [left.partner, right.partner] = [right, left];
    }
  }
  return hunks;
}

/** A carriage return is worth showing only where some lines have one and others do not. */
function withoutUniformReturns(text: string): string {
  if (!text.includes("\r\n") || /(?:^|\n)[-+ ][^\n]*(?<!\r)\n(?!\\)/.test(text)) return text;
  return text.replaceAll("\r\n", "\n");
}

/** Puts each run of removed lines beside the run of added lines that follows it. */
export function sideBySide(lines: Line[]): [Line | null, Line | null][] {
  const pairs: [Line | null, Line | null][] = [];
  let open = 0;
  for (const line of lines) {
    if (line.kind === "removed") pairs.push([line, null]);
    else if (line.kind === "context") open = pairs.push([line, line]);
    else if (open < pairs.length) pairs[open++][1] = line;
    else open = pairs.push([null, line]);
  }
  return pairs;
}

export function placeOf(line: Line): Place {
  const side = line.kind === "removed" ? "old" : "new";
  return { side, line: line[side], quote: quoteOf(line) };
}

function quoteOf({ text }: Line): string {
  return text.slice(0, MAX_QUOTE_LENGTH).toWellFormed();
}

/** Finds a line again after the file has changed: the nearest that still reads the same. */
export function locate(hunks: Hunk[], { side, line: number, quote }: Place): Line | undefined {
  const distance = (line?: Line) => line ? Math.abs(line[side] - number) : Infinity;
  let nearest: Line | undefined;
  for (const { lines } of hunks) {
    for (const line of lines) {
      if (line[side] && distance(line) < distance(nearest) && quoteOf(line) === quote) {
        nearest = line;
      }
    }
  }
  return nearest;
}
