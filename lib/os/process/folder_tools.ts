/** direnv and mise, which change a shell's environment as it enters and leaves a folder. */
import { existsSync } from "node:fs";
import { foldersDownTo } from "../../base/paths.ts";
import type { Environment } from "../platform/system.ts";
import { withoutFolderState } from "./environment.ts";
import { findProgram } from "./find_program.ts";
import { run } from "./run.ts";
import { environmentFrom, MAX_REPORT_BYTES } from "./shell_report.ts";

export const FOLDER_TOOL_SECONDS = 30;

interface Tool {
  name: "direnv" | "mise";
  /** Prints what its hook in a shell would run. It refuses a file that the user has not allowed. */
  args: string[];
  /** The variable in which it keeps what it has changed. */
  state: string;
  isUsed(folder: string, env: Environment): boolean;
}

const TOOLS: Tool[] = [
  {
    name: "mise",
    args: ["hook-env", "--shell", "bash"],
    state: "__MISE_DIFF",
    isUsed: (_, env) => Boolean(env.MISE_SHELL) || /\/mise\/shims(:|$)/.test(env.PATH ?? ""),
  },
  {
    name: "direnv",
    args: ["export", "bash"],
    state: "DIRENV_DIFF",
    isUsed: (folder) => foldersDownTo(folder).some((above) => existsSync(`${above}/.envrc`)),
  },
];

export interface Entered {
  env: Environment;
  /** The tools that refused, failed or took too long. */
  failed: Tool["name"][];
}

/** What a shell with `env` has once it is in `folder`, with nothing left for a hook to undo. */
export async function enterFolder(folder: string, env: Environment): Promise<Entered> {
  const used = TOOLS.filter((tool) => tool.isUsed(folder, env));
  const entered = await runTools(used, folder, env);
  return used.length > 0 ? { ...entered, env: withoutFolderState(entered.env) } : entered;
}

/** A daemon that is started in one project must not hand that project's variables to another. */
export async function leaveFolder(env: Environment): Promise<Environment> {
  return (await runTools(TOOLS.filter(({ state }) => env[state]).reverse(), "/", env)).env;
}

async function runTools(tools: Tool[], cwd: string, env: Environment): Promise<Entered> {
  const failed: Entered["failed"] = [];
  for (const { name, args } of tools) {
    const program = findProgram(name, { PATH: `${env.PATH}:${env.HOME}/.local/bin` });
    if (!program) continue;
    const script = 'code=$("$@") && eval "$code" >&2 && exec /usr/bin/env -0';
    const { end, stdout } = await run("/bin/bash", {
      args: ["--norc", "-c", script, "bash", program, ...args],
      cwd,
      env,
      timeoutMs: 1000 * FOLDER_TOOL_SECONDS,
      maxBytes: MAX_REPORT_BYTES,
    });
    if (end === 0) env = environmentFrom(stdout.toString().split("\0"));
    else failed.push(name);
  }
  return { env, failed };
}
