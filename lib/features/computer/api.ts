/** Computer use, as the daemon's callers see it. link.ts has what pond-computer speaks. */

/** An agent's burst of computer use. */
export interface Driving {
  /** Changes with each new frame, which `computer.frame` returns. 0 until there is one. */
  frame: number;
}
