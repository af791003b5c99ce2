import type { BlockedOrigin } from "./api.ts";
import { line } from "../../core/sheets/facts.ts";
import type { Question } from "../../core/sheets/sheets.ts";
import type { BrowserAgent } from "./host.ts";

const WHY: Record<BlockedOrigin["why"], string> = {
  "not-granted": "It is not one of this worktree's dev addresses.",
  "another-agent": "Another agent's server listens there.",
  "local-address": "A name that you granted leads there, to this computer or its network.",
};

/** The ids of its grants are the two scopes. */
export function originQuestion(
  agent: BrowserAgent,
  { origin, why, through }: BlockedOrigin,
): Question {
  return {
    agent: agent.id,
    title: "Let this agent's browser open this origin?",
    body: `${WHY[why]} The agent could read its pages and send it anything. ` +
      "Once lasts until the agent stops. For the project covers all of its agents, until you revoke it.",
    facts: [
      line("Agent", agent.title),
      line("Origin", origin),
      ...(through ? [line("Reached through", through)] : []),
    ],
    grants: [{ id: "once", label: "Allow once" }, { id: "project", label: "Allow for project" }],
    denyLabel: "Don't allow",
  };
}
