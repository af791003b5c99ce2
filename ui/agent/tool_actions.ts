import type { AgentState } from "../../lib/apps/daemon/api.ts";
import type { Action } from "../actions/action.ts";
import { browserActions } from "../browser/browser_actions.ts";
import { drivingActions } from "../computer/driving_actions.ts";
import { skillActions } from "../skills/skill_actions.ts";

/** The palette's actions for skills, the browser and computer use. */
export function toolActions(shown: AgentState | undefined): Action[] {
  const agent = shown?.status === "archived" ? undefined : shown;
  return [...drivingActions(agent), ...skillActions(agent), ...agent ? browserActions(agent) : []];
}
