/** Where comments belong among a file's lines. */
import type { LineComment, Shift, Versions } from "../../lib/features/review/api.ts";
import { follow, shiftsKey } from "../../lib/features/review/follow.ts";
import { type Hunk, type Line, locate, placeOf } from "./patch.ts";

export type Shifts = Readonly<Record<string, Shift[]>>;

interface Shown {
  hunks: Hunk[];
  versions: Versions;
}

export interface Placed {
  /** Its last line, if that is shown. */
  line?: Line;
  startLine?: number;
  /** Undefined if the diff cannot tell. */
  isChanged?: boolean;
}

/** By the diff from the version that it was written on. Failing that, by the text of its line. */
export function place(patch: Shown | undefined, comment: LineComment, known: Shifts): Placed {
  if (!patch || comment.line === 0) return {};
  const { side, version } = comment;
  const shown = patch.versions[side];
  const shifts = version && shown && (version === shown ? [] : known[shiftsKey(version, shown)]);
  if (!shifts) return { line: locate(patch.hunks, comment) };
  const { line: number, ...rest } = follow(shifts, comment);
  for (const { lines } of patch.hunks) {
    const line = lines.find((line) => line[side] === number);
    if (line) return { ...rest, line };
  }
  return rest;
}

/** An empty comment on the lines between two, in either order. Removed lines count only by themselves. */
export function commentOn(path: string, patch: Shown, ends: [Line, Line]): LineComment {
  const all = patch.hunks.flatMap(({ lines }) => lines);
  const [from, to] = ends.map((end) => all.indexOf(end)).sort((a, b) => a - b);
  const between = from === -1 ? [ends[1]] : all.slice(from, to + 1);
  const present = between.filter(({ kind }) => kind !== "removed");
  const lines = present.length > 0 ? present : between;
  const last = placeOf(lines.at(-1)!);
  const startLine = lines.length > 1 ? lines[0][last.side] : undefined;
  const version = patch.versions[last.side] ?? undefined;
  return {
    path,
    side: last.side,
    line: last.line,
    startLine,
    version,
    quote: last.quote,
    text: "",
  };
}
