import { discard } from "../../base/files.ts";
import { AGENT_MARK } from "../../os/process/environment.ts";
import { endTree } from "../../os/process/tree.ts";
import type { Ending } from "../store/agent_records.ts";
import type { Agent } from "./agent.ts";
import type { LifecycleHost } from "./host.ts";

/** Ends its CLI and all that it started. The worktree and the owner's terminals stay. */
export function stopAgent(host: LifecycleHost, agent: Agent, ending: Ending): Promise<void> {
  agent.starting?.abort();
  return agent.lifecycle.run(async () => {
    await endRun(host, agent, ending);
    if (ending === "stopped" && agent.status === "failed") agent.end(ending);
  });
}

/** Ends everything that runs in the agent's worktree, and lets nothing start until `job` is done. */
export function withNothingRunning(
  host: LifecycleHost,
  agent: Agent,
  job: () => Promise<void>,
): Promise<void> {
  const { tabs } = host;
  agent.starting?.abort();
  return agent.lifecycle.run(async () => {
    agent.isLeaving = true;
    try {
      await endRun(host, agent, "stopped");
      await Promise.all(tabs.of(agent.id).map((tab) => tabs.end(tab).then(() => tabs.remove(tab))));
      await endTree({ marks: [`${AGENT_MARK}=${agent.id}`] });
      await job();
    } finally {
      agent.isLeaving = false;
    }
  });
}

async function endRun(
  { tabs }: LifecycleHost,
  { live, turn }: Agent,
  ending: Ending,
): Promise<void> {
  if (live) {
    live.stopping = ending;
    await tabs.end(live.run.tab);
    await live.ended;
  }
  await turn.settled();
}

/** Removes the processes and temporary files that a daemon which crashed has left behind. */
export async function clearLeftovers({ agents, home }: LifecycleHost): Promise<void> {
  for (const folder of [home.sessions, home.scratch]) {
    await discard(folder);
  }
  await Deno.mkdir(home.scratch, { recursive: true, mode: 0o700 });
  if (agents.all.length > 0) {
    await endTree({ marks: agents.all.map(({ id }) => `${AGENT_MARK}=${id}`) });
  }
  for (const agent of agents.all) {
    if (agent.record.ending === null) agent.observe({ ending: "daemon-stopped" });
  }
}
