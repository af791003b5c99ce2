/** Brings the unchanged lines between hunks into view. */
import type { Hunk, Line } from "./patch.ts";

/** A gap of up to this many lines opens at once, and a longer one by this many at a time. */
export const EXPANDED_AT_ONCE = 50;
const CONTEXT_LINES = 3;

/** Whether the file may go on after these hunks. Git gives fewer lines of context only at its end. */
export function mayGoOn(hunks: Hunk[]): boolean {
  const last = hunks.at(-1)?.lines.slice(-CONTEXT_LINES) ?? [];
  return last.length === CONTEXT_LINES &&
    last.every(({ kind, unterminated }) => kind === "context" && !unterminated);
}

/** Opens the gap above hunk `index`, or after the last one. `old` has the old version's lines. */
export function expand(
  hunks: Hunk[],
  { index, old }: { index: number; old: string[] },
): { hunks: Hunk[]; goesOn?: boolean } {
  const context = (first: { old: number; new: number }, count: number) => {
    const passage: Line[] = [];
    for (const [i, text] of old.slice(first.old - 1, first.old - 1 + count).entries()) {
      passage.push({ kind: "context", old: first.old + i, new: first.new + i, text, passage });
    }
    return passage;
  };
  const hunk = hunks[index];
  if (hunk) {
    const count = Math.min(hunk.skipped, EXPANDED_AT_ONCE);
    const [top] = hunk.lines;
    const lines = [
      ...context({ old: top.old - count, new: top.new - count }, count),
      ...hunk.lines,
    ];
    return { hunks: hunks.with(index, { ...hunk, skipped: hunk.skipped - count, lines }) };
  }
  const last = hunks.at(-1)!;
  const end = last.lines.at(-1)!;
  const more = context({ old: end.old + 1, new: end.new + 1 }, EXPANDED_AT_ONCE);
  return {
    hunks: hunks.with(-1, { ...last, lines: [...last.lines, ...more] }),
    goesOn: end.old + more.length < old.length,
  };
}

export function linesOf(base64: string): string[] {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes).replace(/\r?\n$/, "")
    .split(/\r?\n/);
}
