/** What `pond doctor` asks the daemon. No answer holds a path, a name or another program's words. */
import type { Of } from "./work_protocol.ts";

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
  "doctor.facts": Of<Record<string, never>, DaemonFacts>;
  /** After a sheet, tests computer use on Pond's own window. Names the rules that did not hold. */
  "doctor.desktop": Of<Record<string, never>, { failed: string[] }>;
}
