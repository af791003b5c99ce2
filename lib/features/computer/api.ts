/** Computer use, as the daemon's callers see it. lib/computer/ has what pond-computer speaks. */
import type { Id, None, Of } from "../../protocol/command_types.ts";

/** An agent's burst of computer use. */
export interface Driving {
  /** Changes with each new frame, which `computer.frame` returns. 0 until there is one. */
  frame: number;
}

export interface ComputerCommands {
  /** Resolves once pond-computer serves computer.sock. */
  "computer.start": Of<None>;
  /** `png` is base64, and null unless the agent is driving. */
  "computer.frame": Of<Id, { png: string | null }>;
  /** Does to one driving agent what Esc does to all. */
  "computer.stop": Of<Id>;
  "settings.computerUse": Of<{ enabled: boolean }>;
}
