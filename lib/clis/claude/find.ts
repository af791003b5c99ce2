import type { Installed } from "../../core/agents/agent_cli.ts";
import { findProgram, isProgram } from "../../os/process/find_program.ts";
import type { Login, LoginShell } from "../../os/process/login_shell.ts";
import { refusal } from "./refusals.ts";

export async function findClaude(shell: LoginShell, setPath: string | null): Promise<Installed> {
  let login = await shell.get();
  if (setPath) {
    if (!isProgram(setPath)) throw refusal("claude-path");
    return { program: setPath, login };
  }
  const search = ({ env }: Login) =>
    findProgram("claude", { PATH: `${env.PATH}:${env.HOME}/.local/bin:${env.HOME}/.claude/local` });
  // It may have been installed since the shell was last read.
  const program = search(login) ?? search(login = await shell.reread());
  if (!program) throw refusal(login.gap === "unfinished" ? "shell-hangs" : "claude-missing");
  return { program, login };
}
