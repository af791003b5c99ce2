/** A saved state of an agent's files. */
export type Point =
  /** As turn N ended, or with `before` as it began. Turn 0 is the start. */
  | { turn: number; before?: boolean }
  /** As they were before a rewind or a discard. */
  | { kept: number };

export interface TurnView {
  turn: number;
  /** The start of its prompt, if the transcript has it. Outside text. */
  prompt: string | null;
  startedAt: string;
  /** Null while it lasts. The counts are then 0. */
  endedAt: string | null;
  files: number;
  added: number;
  removed: number;
  /** Changed files that were too large or could not be read. */
  leftOut: string[];
}

export interface KeptView {
  kept: number;
  at: string;
  /** Where the rewind went. Null for a discard. */
  to: Point | null;
}

export interface Timeline {
  turns: TurnView[];
  kept: KeptView[];
}

/** Completes "the files as they were". */
export function wordsFor(point: Point): string {
  if ("kept" in point) return `in kept state ${point.kept}`;
  if (point.turn === 0) return "at the start";
  return `${point.before ? "before" : "after"} turn ${point.turn}`;
}
