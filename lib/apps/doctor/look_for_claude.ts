import { findClaude } from "../../clis/claude/find.ts";
import { restrictions } from "../../clis/claude/managed.ts";
import { isRefusal } from "../../clis/claude/refusals.ts";
import type { LoginShell } from "../../os/process/login_shell.ts";
import { versionOf } from "../../os/process/version_of.ts";
import type { ClaudeFound } from "./api.ts";

const VERSION_TIMEOUT_MS = 15_000;

/** Finds Claude Code as the start of an agent does, and asks its version. */
export async function lookForClaude(shell: LoginShell, path: string | null): Promise<ClaudeFound> {
  try {
    const { program, login } = await findClaude(shell, path);
    const version = await versionOf(program, { env: login.env, timeoutMs: VERSION_TIMEOUT_MS });
    return { version, isSet: path !== null, restrictions: await restrictions(login.env) };
  } catch (error) {
    const problem = (["claude-missing", "claude-path", "shell-hangs"] as const)
      .find((code) => isRefusal(error, code));
    if (!problem) throw error;
    return { problem };
  }
}
