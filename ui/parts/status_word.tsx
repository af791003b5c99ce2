import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { unseen } from "../model/attention.ts";
import { firstOf, type ShownStatus } from "../model/registry.ts";
import { STATUS_WORDS } from "../model/words.ts";

/** What a feature shows in place of the status. An agent that waits for the user always says so. */
export function featureStatus(agent: AgentState): ShownStatus | undefined {
  return agent.status === "needs-you" ? undefined : firstOf((feature) => feature.status?.(agent));
}

export function statusWord(agent: AgentState): string {
  return featureStatus(agent)?.word ?? STATUS_WORDS[agent.status];
}

/** What follows the status: its reason, or else the agent's last progress. It may be empty. */
export function statusDetail({ reason, progress }: AgentState): string {
  return reason ?? visible(progress ?? "");
}

/** An agent that went idle out of view reads "Finished" until the user has looked at it. */
export function StatusWord({ agent }: { agent: AgentState }): JSX.Element {
  const status = featureStatus(agent)?.name ?? agent.status;
  if (status === "idle" && unseen.value.includes(agent.id)) {
    return <span class="status finished">Finished</span>;
  }
  return <span class={`status ${status}`}>{statusWord(agent)}</span>;
}
