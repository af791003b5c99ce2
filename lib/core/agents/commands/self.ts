/** What an agent does for itself, through `pond mcp`. None of these names another agent. */
import * as z from "zod";
import * as checked from "../../../base/text/checked.ts";
import { AGENT, type CallsOf, command, inTerminal, lines, none } from "../../callers/command.ts";
import type { Caller } from "../../callers/identify.ts";
import { refusal } from "../../refusals.ts";
import { sendToShell } from "../guarded_write.ts";
import type { LifecycleHost } from "../host.ts";
import { extraShell } from "../shells.ts";
import type { Tab } from "../tab.ts";

export type SelfCalls = CallsOf<ReturnType<typeof selfCommands>>;

export function selfCommands(
  host: Pick<
    LifecycleHost,
    "agents" | "changes" | "feed" | "hooks" | "loginShell" | "projects" | "settings" | "tabs"
  >,
) {
  const { agents, changes, feed, hooks, tabs } = host;
  const ownTabs = (caller: Caller) => tabs.of(agents.calling(caller).id, "extra");

  function ownTab(caller: Caller, id: string): Tab {
    const tab = ownTabs(caller).find(({ about }) => about.id === id);
    if (tab) return tab;
    throw refusal(tabs.find(id) ? "other-terminal" : "no-such-terminal");
  }

  return {
    "self.progress": command({
      wants: "post progress",
      access: AGENT,
      quiet: true,
      args: z.object({ text: checked.Progress }),
      run: async ({ text }, { caller }) => {
        const agent = agents.calling(caller);
        agent.progress = text;
        feed.add(agent.id, "progress", text);
        changes.notify();
        return { notes: (await hooks.run("progress", agent, text)).flatMap((note) => note ?? []) };
      },
    }),
    "self.terminal.open": command({
      wants: "open a terminal",
      access: AGENT,
      args: z.object({ title: checked.Title.optional() }),
      run: async ({ title }, { caller, asker }) => {
        const tab = await extraShell(host, agents.calling(caller), title);
        if (!asker.signal.aborted) return tab.view;
        await tabs.close(tab);
        throw refusal("withdrawn");
      },
    }),
    "self.terminal.list": command({
      wants: "list its terminals",
      access: AGENT,
      quiet: true,
      args: none,
      run: (_, { caller }) => ownTabs(caller).map(({ view }) => view),
    }),
    "self.terminal.read": command({
      wants: "read a terminal",
      access: AGENT,
      args: inTerminal.extend({ lines }),
      run: ({ terminal, lines }, { caller }) => ({
        text: ownTab(caller, terminal).terminal.text(lines),
      }),
    }),
    "self.terminal.write": command({
      wants: "write to a terminal",
      access: AGENT,
      args: inTerminal.extend({ text: checked.TypedText }),
      run: ({ terminal, text }, { caller, asker }) =>
        sendToShell(ownTab(caller, terminal), text, asker.signal),
    }),
    "self.terminal.close": command({
      wants: "close a terminal",
      access: AGENT,
      args: inTerminal,
      run: ({ terminal }, { caller }) => tabs.close(ownTab(caller, terminal)),
    }),
  };
}
