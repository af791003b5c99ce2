import {
  anAgent,
  type CallsOf,
  command,
  OWNER_OR_SHELL,
  owners,
} from "../../core/callers/command.ts";
import type { Feature } from "../../core/feature.ts";
import { archiveAgent, deleteAgent, diskUse, restoreAgent } from "./actions.ts";
import type { ArchiveHost } from "./host.ts";
import { unpack } from "./unpack.ts";

export type ArchiveCalls = CallsOf<ReturnType<typeof archiveFeature>["commands"]>;

export function archiveFeature(host: ArchiveHost) {
  const { agents } = host;
  const commands = {
    "agent.archive": command({
      wants: "archive an agent",
      access: { owner: "yes", shell: "own" },
      target: "id",
      args: anAgent,
      run: async ({ id }) => {
        const agent = agents.get(id);
        await archiveAgent(host, agent);
        return agent.view;
      },
    }),
    /** Leaves it stopped. */
    "agent.restore": command({
      wants: "restore an agent",
      access: OWNER_OR_SHELL,
      target: "id",
      args: anAgent,
      run: async ({ id }, { asker }) => {
        const agent = agents.get(id);
        await restoreAgent(host, agent, asker);
        return agent.view;
      },
    }),
    /** Asks through a sheet that says what would be lost. */
    "agent.delete": owners(
      "delete an agent",
      anAgent,
      ({ id }, { asker }) => deleteAgent(host, agents.get(id), asker),
    ),
    /** Of its worktree, or of its archive. */
    "agent.disk": owners("measure a worktree", anAgent, async ({ id }) => ({
      bytes: await diskUse(host, agents.get(id)),
    })),
  };
  return {
    commands,
    hooks: { beforeWorktree: (agent, project) => unpack(host, agent, project) },
  } satisfies Feature;
}
