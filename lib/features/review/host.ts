import type { Agent } from "../../core/agents/agent.ts";
import type { Needs } from "../../core/feature.ts";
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
  /** After each scan of an agent's files, whether or not its diff has changed. */
  onScan(agent: Agent): void;
}
