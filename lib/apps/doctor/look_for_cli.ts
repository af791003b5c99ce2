import { Refusal } from "../../base/refusal.ts";
import type { AgentCli } from "../../core/agents/agent_cli.ts";
import { findCli } from "../../core/agents/find_cli.ts";
import type { LoginShell } from "../../os/process/login_shell.ts";
import { versionOf } from "../../os/process/version_of.ts";
import type { CliFound } from "./api.ts";

const VERSION_TIMEOUT_MS = 15_000;

/** Finds it as the start of an agent does, and asks its version. */
export async function lookForCli(
  cli: AgentCli,
  shell: LoginShell,
  path: string | null,
): Promise<CliFound> {
  try {
    const { program, login } = await findCli(cli, shell, path);
    const version = await versionOf(program, { env: login.env, timeoutMs: VERSION_TIMEOUT_MS });
    return { version, isSet: path !== null, restrictions: await cli.restrictions(login.env) };
  } catch (error) {
    const problem = [`${cli.id}-missing`, `${cli.id}-path`, "shell-hangs"]
      .find((code) => error instanceof Refusal && error.failure.code === code);
    if (!problem) throw error;
    return { problem };
  }
}
