import type { Agent } from "../../../core/agents/agent.ts";
import type { Needs } from "../../../core/feature.ts";
import { Friends } from "./friends.ts";

export const FRIENDS_NEEDS = [
  "agents",
  "changes",
  "clock",
  "database",
  "feed",
  "home",
  "launchService",
  "lifecycle",
  "loginShell",
  "notifications",
  "projects",
  "settings",
  "sheets",
  "steering",
  "store",
  "window",
] as const;

export interface FriendsNeeds extends Needs<typeof FRIENDS_NEEDS> {
  /** Whether a skill is active in the agent. */
  hasSkill(agent: Agent): boolean;
}

/** What taking a task and reporting on it work with. */
export interface TaskHost extends FriendsNeeds {
  friends: Friends;
}
