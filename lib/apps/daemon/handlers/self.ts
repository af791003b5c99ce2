/** What an agent does for itself, through its hooks and `pond mcp`. */
import type { Agent } from "../../../core/agents/agent.ts";
import { sendToShell } from "../../../core/agents/guarded_write.ts";
import { extraShell } from "../../../core/agents/shells.ts";
import type { Tab } from "../../../core/agents/tab.ts";
import { Refusal } from "../../../core/refusals.ts";
import type { Context, Handler } from "../context.ts";

export function self({ daemon, caller }: Context): Agent {
  if (caller.kind !== "agent") throw new Refusal("agent-only");
  return daemon.agents.get(caller.agent);
}

function ownTabs(context: Context): Tab[] {
  return context.daemon.tabs.of(self(context).id, "extra");
}

function ownTab(context: Context, id: string): Tab {
  const tab = ownTabs(context).find(({ about }) => about.id === id);
  if (tab) return tab;
  throw new Refusal(context.daemon.tabs.find(id) ? "other-terminal" : "no-such-terminal");
}

export const hook: Handler<"self.hook"> = (context, { event, sessionId, backgroundTasks }) => {
  const agent = self(context);
  const { agents } = context.daemon;
  // /clear and /resume move it to another conversation, but never into another agent's.
  const isFree = !agents.all.some(({ record }) => record.conversation === sessionId);
  if (sessionId && isFree && (event === "SessionStart" || event === "UserPromptSubmit")) {
    agent.save({ conversation: sessionId });
  }
  agent.live?.run.observe({ from: "hook", event, backgroundTasks });
};

export const progress: Handler<"self.progress"> = (context, { text }) => {
  const agent = self(context);
  agent.progress = text;
  context.daemon.feed.add(agent.id, "progress", text);
  context.daemon.reports.progress(agent, text);
  context.daemon.changes.notify();
};

export const openTerminal: Handler<"self.terminal.open"> = async (context, { title }) =>
  (await extraShell(context.daemon, self(context), title)).view;

export const listTerminals: Handler<"self.terminal.list"> = (context) =>
  ownTabs(context).map(({ view }) => view);

export const readTerminal: Handler<"self.terminal.read"> = (context, { terminal, lines }) => ({
  text: ownTab(context, terminal).terminal.text(lines),
});

export const writeTerminal: Handler<"self.terminal.write"> = (context, { terminal, text }) =>
  sendToShell(ownTab(context, terminal), text);

export const closeTerminal: Handler<"self.terminal.close"> = (context, { terminal }) =>
  context.daemon.tabs.close(ownTab(context, terminal));
