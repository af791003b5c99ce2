/** What the window knows of a contained agent. */
import type { BackEndName } from "../../os/platform/sandbox.ts";

export interface BlockedHost {
  /** What a grant must name. */
  origin: string;
  /** Only "not-granted" is offered for a click. "local": it is, or leads to, a private address. */
  why: "not-granted" | "local";
}

export interface ContainedState {
  /** Null while nothing runs inside. */
  backEnd: BackEndName | null;
  /** Whether commands are kept from the files in the worktree that a CLI or git would run. */
  holdsFiles: boolean;
  /** Servers inside that this computer reaches, and those whose port it already uses. */
  ports: number[];
  takenPorts: number[];
  /** The names of the shell's variables that commands go without. */
  withheld: string[];
  /** The oldest first. `what` comes from the agent. */
  blocked: BlockedHost[];
  stopped: { does: "read" | "write" | "search" | "tool"; what: string }[];
}
