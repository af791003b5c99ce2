import { findProgram, isProgram } from "../../os/process/find_program.ts";
import type { Login, LoginShell } from "../../os/process/login_shell.ts";
import { versionOf } from "../../os/process/version_of.ts";
import { Refusal } from "../../core/refusals.ts";
import { isOlder } from "../../base/text/version.ts";

/** The version that the tests run. Older ones may lack flags that Pond passes. */
export const TESTED_VERSION = "2.1.358";

const VERSION_TIMEOUT_MS = 1000;

export interface Claude {
  program: string;
  login: Login;
}

/** Finds Claude Code as a new terminal would, unless the owner has set its path. */
export async function findClaude(shell: LoginShell, setPath: string | null): Promise<Claude> {
  let login = await shell.get();
  if (setPath) {
    if (!isProgram(setPath)) throw new Refusal("claude-path");
    return { program: setPath, login };
  }
  const search = ({ env }: Login) =>
    findProgram("claude", { PATH: `${env.PATH}:${env.HOME}/.local/bin:${env.HOME}/.claude/local` });
  // It may have been installed since the shell was last read.
  const program = search(login) ?? search(login = await shell.reread());
  if (!program) throw new Refusal(login.answered ? "claude-missing" : "shell-hangs");
  return { program, login };
}

export async function isOutdated({ program, login }: Claude): Promise<boolean> {
  const version = await versionOf(program, { env: login.env, timeoutMs: VERSION_TIMEOUT_MS });
  return version !== null && isOlder(version, TESTED_VERSION);
}
