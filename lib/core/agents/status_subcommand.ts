import type { Calls } from "../../protocol/channel.ts";
import type { Output, Subcommand } from "../callers/subcommand.ts";
import type { AgentView } from "./views.ts";

export function statusOf(agent: AgentView): Output {
  return { json: agent, text: agent.reason ? `${agent.status}: ${agent.reason}` : agent.status };
}

export function statusAndWarnings(agent: AgentView): Output {
  return { ...statusOf(agent), warnings: agent.warnings };
}

/** A subcommand that takes an ID, makes one request, and prints the agent's new status. */
export function changeOfStatus<Remote extends Calls<Remote>>(
  command: keyof Remote & string,
  summary: string,
  outputOf = statusOf,
): Subcommand<Remote> {
  return {
    usage: "ID",
    summary,
    operands: [1, 1],
    run: async ({ operands: [id], connect }) =>
      outputOf(await (await connect()).call(command, { id } as never) as AgentView),
  };
}
