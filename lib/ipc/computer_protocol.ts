/** Computer use, as the daemon's callers see it. lib/computer/ has what pond-computer speaks. */
import type { Of } from "./work_protocol.ts";

/** An agent's burst of computer use. */
export interface Driving {
  /** Changes with each new frame, which `computer.frame` returns. 0 until there is one. */
  frame: number;
}

export interface ComputerCommands {
  /** Resolves once pond-computer serves computer.sock. */
  "computer.start": Of<Record<string, never>>;
  /** `png` is base64, and null unless the agent is driving. */
  "computer.frame": Of<{ id: string }, { png: string | null }>;
  /** Does to one driving agent what Esc does to all. */
  "computer.stop": Of<{ id: string }>;
  "settings.computerUse": Of<{ enabled: boolean }>;
}
