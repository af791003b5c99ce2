import { AGENT_MARK } from "../process/environment.ts";
import { endTree } from "../process/tree.ts";
import type { Ending } from "../store/agent_records.ts";
import type { Agent } from "./agent.ts";
import type { Parts } from "./parts.ts";

/** Ends Claude Code and all that it started. The worktree and the owner's spare shell stay. */
export function stopAgent({ tabs }: Parts, agent: Agent, ending: Ending): Promise<void> {
  agent.starting?.abort();
  return agent.lifecycle.run(async () => {
    const { live } = agent;
    if (!live) return;
    live.stopping = ending;
    await tabs.end(live.run.tab);
    await live.ended;
  });
}

/** Removes the processes and per-session files that a daemon which crashed has left behind. */
export async function clearLeftovers({ agents, home }: Parts): Promise<void> {
  await Deno.remove(home.sessions, { recursive: true }).catch(() => {});
  const cutShort = agents.all.filter(({ record }) => record.ending === null);
  if (cutShort.length === 0) return;
  await endTree({ marks: cutShort.map(({ id }) => `${AGENT_MARK}=${id}`) });
  for (const agent of cutShort) agent.save({ ending: "daemon-stopped" });
}
