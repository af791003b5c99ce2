/** What `pond doctor` asks the daemon. No answer holds a path, a name or another program's words. */
import type { Failure } from "../../base/refusal.ts";

import type { Restriction } from "../../core/agents/agent_cli.ts";
import type { Login } from "../../os/process/login_shell.ts";

/** `version` is null if the program printed none. `isSet`: its path is from Settings. */
export type CliFound =
  | { version: string | null; isSet: boolean; restrictions?: Restriction[] }
  /** The code of the refusal that a start would meet. */
  | { problem: string };

export interface DaemonFacts {
  claude: CliFound;
  /** By id. An older daemon has only `claude`. */
  clis?: Record<string, CliFound>;
  /** An older daemon does not say. */
  shell?: Pick<Login, "gap">;
  seal: "sealed" | "rejected" | "keyless" | "unavailable" | "newer";
  /** Whether the daemon has just read its own entry in the keyring. */
  hasKey?: boolean;
  computerUse: boolean;
  /** What would keep it from saving, or from starting an agent. An older daemon does not say. */
  trouble?: Failure | null;
}
