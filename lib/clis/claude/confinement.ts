/** The files through which one running Claude Code is moved into a skill's sandbox and out again. */
import type { Confinement, Installed } from "../../core/agents/agent_cli.ts";
import { writeScript } from "../../core/sandbox/shell.ts";
import type { Environment } from "../../os/platform/system.ts";
import { claudeFolder } from "./config.ts";
import { gateFront, OWN_SERVER, shellWrapper } from "./wrapper.ts";

interface SessionOptions {
  login: Environment;
  /** The program and arguments that answer a PreToolUse hook while a skill is active. */
  hook: string[];
  /** The program and arguments of Pond's own MCP server. */
  ownServer: string[];
  mode: Confinement;
}

/** Each goes into the session's settings or MCP configuration under the name it has here. */
interface SessionEntries {
  settings: { env: Environment };
  hooks: { PreToolUse: object[] };
  ownServer: { env: Environment };
}

/** Writes into the session's own folder, which no sandbox is granted. */
export function writeSandboxFiles(folder: string, options: SessionOptions): SessionEntries {
  const { login, hook, ownServer, mode } = options;
  const modeFile = `${folder}/mode`;
  const userPrefix = login.CLAUDE_CODE_SHELL_PREFIX;
  const shell = writeScript(`${folder}/shell`, shellWrapper({ modeFile, ownServer, userPrefix }));
  const gate = writeScript(`${folder}/gate`, gateFront({ modeFile, hook }));
  switchSession(folder, mode);
  // For a command, Claude Code takes what follows the last " -" as flags. For an MCP server it does not.
  const prefix = shell.includes(" -") ? `${shell} -c` : shell;
  if (prefix !== shell) Deno.copyFileSync(shell, prefix);
  return {
    // A command that it answered itself, with no shell, would not pass the prefix.
    settings: {
      env: { CLAUDE_CODE_SHELL_PREFIX: prefix, CLAUDE_CODE_DISABLE_IN_PROCESS_SHELL_READS: "1" },
    },
    // With `args` it does not go through the prefix. Without `onFailure` a crash would let a call by.
    hooks: {
      PreToolUse: [{ hooks: [{ type: "command", command: gate, args: [], onFailure: "block" }] }],
    },
    ownServer: { env: { [OWN_SERVER]: "1" } },
  };
}

export function switchSession(folder: string, mode: Confinement): void {
  const line = typeof mode === "string"
    ? mode
    : mode.enter
    ? `sandboxed ${mode.enter}`
    : "unsandboxed";
  Deno.writeTextFileSync(`${folder}/mode.new`, `${line}\n`, { mode: 0o600 });
  Deno.renameSync(`${folder}/mode.new`, `${folder}/mode`);
}

/**
 * What Claude Code's commands read besides the project: the snapshot of the user's shell, and
 * Claude Code itself, which the snapshot's `grep`, `find` and `rg` run.
 */
export function claudeNeeds({ program, login }: Installed): string[] {
  const snapshots = `${claudeFolder(login.env)}/shell-snapshots`;
  // It must exist to be granted, and Claude Code may not have made it yet.
  Deno.mkdirSync(snapshots, { recursive: true, mode: 0o700 });
  return [snapshots, program];
}
