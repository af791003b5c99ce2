/** What `pond doctor` asks the daemon. No answer holds a path, a name or another program's words. */
import type { None, Of } from "../../protocol/command_types.ts";

/** `version` is null if the program printed none. `isSet`: its path is from Settings. */
export type ClaudeFound =
  | { version: string | null; isSet: boolean }
  | { problem: "claude-missing" | "claude-path" | "shell-hangs" };

export interface DaemonFacts {
  claude: ClaudeFound;
  seal: "sealed" | "rejected" | "unavailable" | "newer";
  computerUse: boolean;
}

export interface DoctorCommands {
  "doctor.facts": Of<None, DaemonFacts>;
  /** After a sheet, tests computer use on Pond's own window. Names the rules that did not hold. */
  "doctor.desktop": Of<None, { failed: string[] }>;
}
