import type { JSX } from "preact";
import type { Agent } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { twins } from "../model/state.ts";

/** An agent's title. The number that tells it from its twin stays in view when the title is cut. */
export function AgentTitle({ agent }: { agent: Agent }): JSX.Element {
  const number = twins.value.get(agent.id);
  return (
    <span class="agent-title">
      <span class="clip">{visible(agent.title)}</span>
      {number && <span class="faint">&nbsp;({number})</span>}
    </span>
  );
}
