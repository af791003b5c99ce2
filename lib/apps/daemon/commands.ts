import { agentCommands } from "../../core/agents/commands/agents.ts";
import { projectCommands } from "../../core/agents/commands/projects.ts";
import { promptCommands } from "../../core/agents/commands/prompts.ts";
import { queueCommands } from "../../core/agents/commands/queue.ts";
import { reportCommands } from "../../core/agents/commands/reports.ts";
import { selfCommands } from "../../core/agents/commands/self.ts";
import { workspaceCommands } from "../../core/agents/commands/workspace.ts";
import type { LifecycleHost } from "../../core/agents/host.ts";
import type { ShellRights } from "../../core/callers/shell_rights.ts";
import type { Feature } from "../../core/feature.ts";
import type { Joined } from "./features.ts";
import { ownCommands, type OwnHost } from "./own_commands.ts";

export type CommandTable = ReturnType<typeof commandTable>;

/** Every request that the daemon serves: its arguments, who may make it, and its handler. */
export function commandTable(
  host: LifecycleHost & OwnHost,
  { features, shellRights }: { features: readonly Feature[]; shellRights: ShellRights },
) {
  return {
    ...ownCommands(host),
    ...agentCommands(host, shellRights),
    ...projectCommands(host),
    ...promptCommands(host),
    ...queueCommands(host),
    ...reportCommands(host),
    ...selfCommands(host),
    ...workspaceCommands(host),
    ...Object.assign({}, ...features.map(({ commands }) => commands)) as Joined<"commands">,
  };
}
