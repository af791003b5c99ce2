import * as z from "zod";
import * as checked from "../../../base/text/checked.ts";
import { isProgram } from "../../../os/process/find_program.ts";
import { owners } from "../../callers/command.ts";
import type { AgentCli } from "../agent_cli.ts";
import { badPath } from "../find_cli.ts";
import type { LifecycleHost } from "../host.ts";

/** With a null path, the CLI is again the one that the login shell finds. */
export function cliPathCommand(
  { projects, settings }: Pick<LifecycleHost, "projects" | "settings">,
  cli: AgentCli,
) {
  return owners(
    `set the path of ${cli.name}`,
    z.object({ path: checked.Path.nullable() }),
    ({ path }) => {
      const program = path && projects.expandHome(path);
      if (program && !isProgram(program)) throw badPath(cli);
      return settings.setCliPath(cli.id, program);
    },
  );
}
