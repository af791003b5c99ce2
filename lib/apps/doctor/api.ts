/** What `pond doctor` asks the daemon. No answer holds a path, a name or another program's words. */

/** `version` is null if the program printed none. `isSet`: its path is from Settings. */
export type ClaudeFound =
  | { version: string | null; isSet: boolean }
  | { problem: "claude-missing" | "claude-path" | "shell-hangs" };

export interface DaemonFacts {
  claude: ClaudeFound;
  seal: "sealed" | "rejected" | "unavailable" | "newer";
  computerUse: boolean;
}
