import type { AgentState, State } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import type { DesktopNotification } from "../../lib/os/desktop/desktop.ts";

/**
 * What is worth telling the user between two states. `key` is the agent's or the sheet's id.
 * A window that has just opened has no `before`, and reports only the sheets that opened it.
 */
export function newsBetween(before: State | null, after: State): DesktopNotification[] {
  const news: DesktopNotification[] = [];
  for (const agent of after.agents) {
    const earlier = before?.agents.find(({ id }) => id === agent.id);
    const body = before && earlier?.status !== agent.status && describe(agent, earlier);
    if (body) news.push({ key: agent.id, title: visible(agent.title), body });
  }
  for (const sheet of after.sheets) {
    if (before?.sheets.some(({ id }) => id === sheet.id)) continue;
    news.push({ key: sheet.id, title: "Pond has a request", body: sheet.title });
  }
  return news;
}

function describe(agent: AgentState, earlier?: AgentState): string | null {
  const withReason = (lead: string) => agent.reason ? `${lead} ${agent.reason}` : lead;
  // Before it runs, an agent can wait only on a sheet, which is news of its own.
  if (agent.status === "needs-you") return agent.pid === null ? null : withReason("Needs you.");
  if (agent.status === "failed") return withReason("Failed.");
  if (agent.status !== "idle" || earlier?.status !== "working") return null;
  return agent.progress ? `Finished. Last update: ${visible(agent.progress)}` : "Finished.";
}
