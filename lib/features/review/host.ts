import type { Agent } from "../../core/agents/agent.ts";
import type { Needs } from "../../core/feature.ts";
import type { Git } from "../../core/git/git.ts";
import type { ForReview } from "../turns/for_review.ts";

export const REVIEW_NEEDS = [
  "agents",
  "clock",
  "database",
  "home",
  "projects",
  "queues",
  "settings",
  "window",
] as const;

export interface ReviewHost extends Needs<typeof REVIEW_NEEDS> {
  checkpoints: ForReview;
  /** Lets `job` compare an archived agent's files as if they were a worktree. */
  lookInside<Result>(agent: Agent, job: (git: Git) => Promise<Result>): Promise<Result>;
  /** After each scan of an agent's files, whether or not its diff has changed. */
  onScan(agent: Agent): void;
}
