import { PROBLEM_MS } from "./limits.ts";
import type { Row } from "./rows.ts";
import type { State } from "./state.ts";
import type { Happening, Problem } from "./types.ts";

export const EVENTS = "events";

/** The numbers in a queue that count. A queue that was never used starts at 1. */
export function spanOf(state: State, queue: string): { first: number; next: number } {
  return state.queues[queue] ?? { first: 1, next: 1 };
}

export function lengthOf(state: State, queue: string): number {
  const { first, next } = spanOf(state, queue);
  return next - first;
}

/** A draft of the state and of new rows. All of it takes effect, or none. */
export class Change {
  readonly rows: Row[] = [];
  /** Run in the same tick in which the new state becomes visible. */
  readonly onSaved: (() => void)[] = [];

  constructor(
    readonly state: State,
    readonly now: number,
    private readonly readSaved: <T>(queue: string, number: number) => T | undefined,
    /** When each problem was last reported. */
    readonly reported: Map<string, number>,
  ) {}

  read<T>(queue: string, number: number): T | undefined {
    const { first, next } = spanOf(this.state, queue);
    if (number < first || number >= next) return;
    const drafted = this.rows.findLast((row) => row.queue === queue && row.number === number);
    return drafted ? drafted.value as T : this.readSaved(queue, number);
  }

  /** `number` may skip ahead, which leaves a hole. */
  push(queue: string, value: unknown, number: number = spanOf(this.state, queue).next): void {
    this.state.queues[queue] = { first: spanOf(this.state, queue).first, next: number + 1 };
    this.rows.push({ queue, number, value });
  }

  /** Forgets the rows up to and including `number`. */
  drop(queue: string, number: number): void {
    const { first, next } = spanOf(this.state, queue);
    if (number >= first) this.state.queues[queue] = { first: Math.min(number + 1, next), next };
  }

  emit(happening: Happening): void {
    this.push(EVENTS, happening);
  }

  /** Repeats are held back, so that a flood of rubbish is not a flood of events. */
  report(problem: Problem, about: { friend?: string; group?: string } = {}): void {
    for (const [key, at] of this.reported) {
      if (Math.abs(this.now - at) >= PROBLEM_MS) this.reported.delete(key);
    }
    const key = [problem, about.friend, about.group].join();
    if (this.reported.has(key)) return;
    this.reported.set(key, this.now);
    this.emit({ type: "problem", problem, ...about });
  }
}
