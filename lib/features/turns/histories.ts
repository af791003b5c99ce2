import { someOf } from "../../base/text/some_of.ts";
import type { Agent } from "../../core/agents/agent.ts";
import type { Needs } from "../../core/feature.ts";
import { History } from "./history.ts";

export const TURNS_NEEDS = [
  "agents",
  "changes",
  "clock",
  "feed",
  "home",
  "lifecycle",
  "loginShell",
  "projects",
  "queues",
  "settings",
  "sheets",
  "shellRights",
] as const;

export interface TurnsHost extends Needs<typeof TURNS_NEEDS> {
  hasSkill(agent: Agent): boolean;
  onRewind(agent: Agent): void;
}

export type HistoryOf = (agent: Agent) => History;

export function histories({ clock, home, projects }: TurnsHost): HistoryOf {
  const known = new WeakMap<Agent, History>();
  const create = (agent: Agent) =>
    new History({
      id: agent.id,
      clock,
      scratch: home.scratch,
      // Archiving an agent ends its turn, and waits for that checkpoint.
      worktree: () => projects.worktreeOf(agent, { evenIfLeaving: true }),
      project: () => projects.of(agent),
      conversation: () => agent.record.conversation,
      onLeftOut: (paths) =>
        agent.warn(
          `Checkpoints leave out these files, which are over 50 MiB or cannot be read: ${
            someOf(paths)
          }.`,
        ),
    });
  return (agent) => known.get(agent) ?? known.set(agent, create(agent)).get(agent)!;
}
