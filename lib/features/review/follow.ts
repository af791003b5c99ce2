/** Follows a line from one version of a file to another. The page uses this too. */
import type { Shift } from "./api.ts";

export function shiftsKey(from: string, to: string): string {
  return `${from} ${to}`;
}

/** Reads `git diff --unified=0`. An empty range names the line before it, and here the one after. */
export function shiftsIn(patch: string): Shift[] {
  return [...patch.matchAll(/(?<=^|\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)]
    .map(([, old, oldCount = "1", fresh, freshCount = "1"]) => [
      Number(old) + Number(oldCount === "0"),
      Number(oldCount),
      Number(fresh) + Number(freshCount === "0"),
      Number(freshCount),
    ]);
}

export interface Followed {
  line: number;
  startLine?: number;
  /** Some of its lines were rewritten or removed. It is then at what has taken their place. */
  isChanged: boolean;
}

export function follow(
  shifts: Shift[],
  { line, startLine }: { line: number; startLine?: number },
): Followed {
  const move = (line: number) => {
    const [old, oldCount, fresh, freshCount] = shifts.findLast(([old]) => old <= line) ??
      [0, 0, 0, 0];
    return line >= old + oldCount
      ? line - old - oldCount + fresh + freshCount
      : Math.max(1, fresh + Math.min(line - old, freshCount - 1));
  };
  const first = startLine ?? line;
  return {
    line: move(line),
    startLine: startLine && move(startLine) < move(line) ? move(startLine) : undefined,
    isChanged: shifts.some(([old, oldCount]) => old <= line && old + oldCount > first),
  };
}
