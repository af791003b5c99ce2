import {
  anAgent,
  type CallsOf,
  command,
  OWNER_OR_SHELL,
  owners,
} from "../../core/callers/command.ts";
import type { Feature } from "../../core/feature.ts";
import type { Notice } from "../../core/settings/notice.ts";
import { archiveAgent, deleteAgent, diskUse, restoreAgent } from "./actions.ts";
import type { ArchiveHost } from "./host.ts";
import { checkPlaces } from "./places.ts";
import { SavedRecords } from "./saved_records.ts";
import { watchSetup } from "./setup_listing.ts";
import { Slimming } from "./slimming.ts";
import { listStrays } from "./strays.ts";
import { unpack } from "./unpack.ts";

export type ArchiveCalls = CallsOf<ReturnType<typeof archiveFeature>["commands"]>;

export function archiveFeature(host: ArchiveHost) {
  const { agents, home } = host;
  const saved = new SavedRecords(home);
  const slimming = new Slimming(host);
  let notice: Notice | null = null;
  const commands = {
    "agent.archive": command({
      wants: "archive an agent",
      access: { owner: "yes", shell: "own" },
      target: "id",
      args: anAgent,
      run: async ({ id }) => {
        const agent = agents.get(id);
        await archiveAgent(host, agent, slimming);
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
    /** Of its worktree, or of its archive once that has stopped shrinking. */
    "agent.disk": owners("measure a worktree", anAgent, async ({ id }) => {
      const agent = agents.get(id);
      await slimming.ended(agent);
      return { bytes: await diskUse(host, agent) };
    }),
  };
  return {
    commands,
    notice: () => notice,
    hooks: {
      async daemonStarting() {
        notice = await listStrays(host, await saved.all());
        for (const agent of agents.all) saved.save(agent);
        slimming.resume();
      },
      async beforeWorktree(agent, project) {
        await checkPlaces(home, agent);
        await unpack(host, agent, project);
      },
      // Without a listing, nothing counts as setup's. That must not keep the agent from starting.
      async beforeSetup(agent, setup) {
        const list = agent.record.adopted
          ? null
          : await watchSetup(host, agent, setup).catch(() => null);
        return async () => await list?.().catch(() => {});
      },
      paused(agent) {
        // One whose first start failed is about to be removed.
        if (agent.live || saved.has(agent) || agent.status === "archived") saved.save(agent);
      },
      deleting: (agent) => saved.remove(agent),
    },
  } satisfies Feature;
}
