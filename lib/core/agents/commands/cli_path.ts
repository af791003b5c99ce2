import * as checked from "../../../base/text/checked.ts";
import { isProgram } from "../../../os/process/find_program.ts";
import type { AgentCli } from "../agent_cli.ts";
import { badPath } from "../find_cli.ts";
import type { LifecycleHost } from "../host.ts";

/** With null, the CLI is again the one that the login shell finds. */
export const CliPath = checked.Path.nullable();

export function setCliPath(
  { projects, settings }: Pick<LifecycleHost, "projects" | "settings">,
  cli: AgentCli,
  path: string | null,
) {
  const program = path && projects.expandHome(path);
  if (program && !isProgram(program)) throw badPath(cli);
  return settings.setCliPath(cli.id, program);
}
