/** Files that are pasted into or dropped on a running agent. */
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { call, sentence } from "../link/daemon.ts";
import { agentOfTerminal } from "../model/state.ts";
import { warn } from "../model/toasts.ts";
import { dropUploads } from "./composer.ts";
import { type Incoming, type Pasted, uploadAll } from "./incoming.ts";

/** Gives the agent the files. Resolves with the words that name them, for its input box. */
export async function mentionsFor({ id }: AgentState, files: Incoming[]): Promise<string> {
  const { uploaded, problems } = await uploadAll(files);
  if (problems.length > 0) warn(problems.join(" "));
  if (uploaded.length === 0) return "";
  try {
    const { text } = await call("agent.attach", { id, attachments: uploaded });
    return ` ${text.replaceAll("\n", " ")} `;
  } catch (error) {
    dropUploads(uploaded);
    warn(sentence(error));
    return "";
  }
}

/** The text that a terminal gets for a paste. Only an agent's own takes files. Never rejects. */
export async function textFor(terminal: string, pasted: Pasted | Promise<Pasted>): Promise<string> {
  const agent = agentOfTerminal(terminal);
  const { text, files } = await pasted;
  return agent && files.length > 0 ? mentionsFor(agent, files) : text;
}
