/** What `pond doctor` asks the daemon. No answer holds a path, a name or another program's words. */
import type { Failure } from "../../base/refusal.ts";

/** `version` is null if the program printed none. `isSet`: its path is from Settings. */
export type ClaudeFound =
  | { version: string | null; isSet: boolean }
  | { problem: "claude-missing" | "claude-path" | "shell-hangs" };

export interface DaemonFacts {
  claude: ClaudeFound;
  seal: "sealed" | "rejected" | "unavailable" | "newer";
  computerUse: boolean;
  /** What would keep it from saving, or from starting an agent. An older daemon does not say. */
  trouble?: Failure | null;
}
