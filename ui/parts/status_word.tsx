import type { JSX } from "preact";
import type { Agent } from "../../lib/ipc/protocol.ts";
import { unseen } from "../model/attention.ts";
import { STATUS_WORDS } from "../model/words.ts";

/** An agent that went idle out of view reads "Finished" until the user has looked at it. */
export function StatusWord({ agent }: { agent: Agent }): JSX.Element {
  if (agent.status === "idle" && unseen.value.includes(agent.id)) {
    return <span class="status finished">Finished</span>;
  }
  return <span class={`status ${agent.status}`}>{STATUS_WORDS[agent.status]}</span>;
}
