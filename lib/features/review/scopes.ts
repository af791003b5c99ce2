import type { Agent } from "../../core/agents/agent.ts";
import type { Scope } from "./api.ts";
import type { ReviewHost } from "./host.ts";
import type { Scan } from "./scan.ts";

/** What to compare for a scope. Before the first review, all of the branch is unreviewed. */
export async function scanOf(
  { agents, checkpoints, home, projects }: ReviewHost,
  agent: Agent,
  scope: Scope,
): Promise<Scan> {
  const scan = { began: agent.record, scratch: home.scratch };
  switch (scope.kind) {
    case "branch":
      return scan;
    case "uncommitted":
      return { ...scan, isUncommitted: true };
    case "unreviewed":
      return {
        ...scan,
        span: await checkpoints.sinceReview(agent, await projects.worktreeOf(agent)),
      };
    case "turn":
      return { ...scan, span: await checkpoints.turn(agent, scope.turn) };
    case "agent":
      return { ...scan, span: await checkpoints.against(agent, agents.get(scope.other)) };
  }
}
