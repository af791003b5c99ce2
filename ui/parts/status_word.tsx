import type { JSX } from "preact";
import type { AgentState, Status } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { unseen } from "../model/attention.ts";
import { STATUS_WORDS } from "../model/words.ts";

export type ShownStatus = Status | "driving";

/** An agent that waits for the user says so even in the middle of driving. */
export function shownStatus({ status, driving }: AgentState): ShownStatus {
  return driving && status !== "needs-you" ? "driving" : status;
}

export function statusWord(agent: AgentState): string {
  const status = shownStatus(agent);
  return status === "driving" ? "Driving" : STATUS_WORDS[status];
}

/** What follows the status: its reason, or else the agent's last progress. It may be empty. */
export function statusDetail({ reason, progress }: AgentState): string {
  return reason ?? visible(progress ?? "");
}

/** An agent that went idle out of view reads "Finished" until the user has looked at it. */
export function StatusWord({ agent }: { agent: AgentState }): JSX.Element {
  const status = shownStatus(agent);
  if (status === "idle" && unseen.value.includes(agent.id)) {
    return <span class="status finished">Finished</span>;
  }
  return <span class={`status ${status}`}>{statusWord(agent)}</span>;
}
