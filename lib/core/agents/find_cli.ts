import { Refusal } from "../../base/refusal.ts";
import { findProgram, isProgram } from "../../os/process/find_program.ts";
import type { Login, LoginShell } from "../../os/process/login_shell.ts";
import type { AgentCli, Installed } from "./agent_cli.ts";

type Sought = Pick<AgentCli, "id" | "name" | "installFolders">;

export function badPath({ id, name }: Sought): Refusal {
  return failure(`${id}-path`, `${name}'s path is not a program that can run. Fix it in Settings.`);
}

/** Finds it as a new terminal would, unless the owner has set its path. Throws a `Refusal`. */
export async function findCli(
  cli: Sought,
  shell: LoginShell,
  setPath: string | null,
): Promise<Installed> {
  const { id, name, installFolders } = cli;
  let login = await shell.get();
  if (setPath) {
    if (!isProgram(setPath)) throw badPath(cli);
    return { program: setPath, login };
  }
  const search = ({ env }: Login) =>
    findProgram(id, {
      PATH: [env.PATH, ...installFolders.map((folder) => `${env.HOME}/${folder}`)].join(":"),
    });
  // It may have been installed since the shell was last read.
  const program = search(login) ?? search(login = await shell.reread());
  if (program) return { program, login };
  throw login.gap === "unfinished"
    ? failure(
      "shell-hangs",
      `${name} was not found, because your shell's start-up files did not finish. Fix them, or set the path of \`${id}\` in Pond's Settings.`,
    )
    : failure(
      `${id}-missing`,
      `${name} was not found. Install it so that \`${id}\` runs in a new terminal, or set its path in Pond's Settings.`,
    );
}

function failure(code: string, message: string): Refusal {
  return new Refusal({ code, kind: "failed", message });
}
