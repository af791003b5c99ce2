/** What a daemon's end cut off. The feed carries it to the next daemon, which tells the owner. */
import type { FeedEntry } from "../store/feed.ts";
import { type Agent, FEED_WORDS } from "./agent.ts";
import type { LifecycleHost } from "./host.ts";

const RUN_STOPPED = "Its Run command was stopped.";
const TURN_CUT =
  "Pond's daemon stopped while this agent was working or waiting for you, which cut that off. Tell it to go on.";
const RUN_CUT = "The Run command stopped with Pond's daemon. Start it again in the Run tab.";
const OUTPUT_DROPPED =
  "A hook's output was still in its queue when Pond's daemon stopped, and is gone. Commit or push again to see it.";

/** For a daemon that is about to stop. */
export function noteCutOff(
  { agents, feed, tabs, queues }: LifecycleHost & {
    queues: { hasUnstored(agent: Agent): boolean };
  },
): void {
  for (const agent of agents.all) {
    const { id } = agent;
    if (queues.hasUnstored(agent)) feed.add(id, "status", OUTPUT_DROPPED);
    if (tabs.of(id, "run")[0]?.terminal.running) feed.add(id, "status", RUN_STOPPED);
  }
}

/** For an agent that is about to start, before its status changes. */
export function warnOfCutOff({ feed, tabs }: LifecycleHost, agent: Agent): void {
  const says = ({ text }: FeedEntry, ...statuses: (keyof typeof FEED_WORDS)[]) =>
    statuses.some((status) => text.startsWith(FEED_WORDS[status]));
  const entries = feed.list({ agent: agent.id }).filter(({ kind }) => kind === "status");
  const last = entries.findIndex((entry) =>
    says(entry, "starting", "working", "needs-you", "idle", "failed")
  );
  if (last < 0) return;
  const noted = entries.slice(0, last).map(({ text }) => text);
  if (noted.includes(OUTPUT_DROPPED)) agent.warn(OUTPUT_DROPPED);
  if (agent.record.ending !== "daemon-stopped") return;
  if (says(entries[last], "working", "needs-you")) agent.warn(TURN_CUT);
  if (noted.includes(RUN_STOPPED) && tabs.of(agent.id, "run").length === 0) agent.warn(RUN_CUT);
}
