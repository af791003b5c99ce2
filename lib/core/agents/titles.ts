/** Gives an agent that is named by its prompt's first words the title that its CLI has made. */
import { Title } from "../../base/text/checked.ts";
import type { Agent, Hooks } from "./agent.ts";
import { titleOfConversation } from "./conversation.ts";
import type { LifecycleHost } from "./host.ts";
import { titleFrom } from "./names.ts";

/** The CLI asks a model for it as the first turn begins, and does not say when it has come. */
const LOOKS_MS = [1000, 3000, 10_000];

export function titleHooks(
  host: Pick<LifecycleHost, "agents" | "clock" | "loginShell">,
): Partial<Hooks> {
  async function look(agent: Agent): Promise<void> {
    const isWanted = () => agent.record.isTitleDraft && host.agents.has(agent);
    const made = isWanted() && await titleOfConversation(host, agent);
    const title = made && Title.safeParse(titleFrom(made)).data;
    if (title && isWanted()) agent.observe({ title, isTitleDraft: 0 });
  }
  const lookAfter = (agent: Agent, delays: number[]) => {
    if (!agent.record.isTitleDraft) return;
    for (const ms of delays) host.clock.after(ms, () => look(agent));
  };
  return {
    turnStarted: (agent) => lookAfter(agent, LOOKS_MS),
    turnEnded: (agent) => lookAfter(agent, [LOOKS_MS[0]]),
  };
}
