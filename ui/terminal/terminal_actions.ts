import { batch, signal } from "@preact/signals";
import type { TerminalTab } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import { copyText } from "../link/host.ts";
import type { Action } from "../model/action.ts";
import { answering, currentTab, leaveTab, selected, showAgent } from "../model/navigation.ts";
import { attempt } from "../model/toasts.ts";
import { pastedFromHost } from "../prompt/incoming.ts";
import { textFor } from "../prompt/to_terminal.ts";
import { shownSession } from "./pool.ts";

/** Zero while the find bar is closed. It rises each time that the bar should take the keyboard. */
export const findRequests = signal(0);

export function isClosable({ kind }: TerminalTab): boolean {
  return kind === "shell" || kind === "extra" || kind === "git";
}

export function closeTerminal(agentId: string, terminal: TerminalTab): void {
  // An empty Shell tab starts a shell, so it must not stay in view.
  batch(() => {
    leaveTab(agentId, terminal.kind === "shell" ? "shell" : terminal.id);
    showAgent(agentId, "claude");
  });
  attempt(call("terminal.close", { terminal: terminal.id }));
}

/** What can be done with the terminal in view. */
export function terminalActions(): Action[] {
  const session = shownSession.value;
  const agent = selected.value ?? answering.value;
  if (!session || !agent) return [];
  const { xterm } = session;
  const actions: Action[] = [
    {
      id: "copy",
      label: "Copy",
      icon: "copy",
      chord: "c",
      run: () =>
        session.feed.inTurn(() => {
          const text = xterm.hasSelection() ? xterm.getSelection() : getSelection()?.toString();
          if (text) copyText(text);
        }),
    },
    {
      id: "paste",
      label: "Paste",
      icon: "paste",
      chord: "v",
      run: () => session.paste(textFor(session.id, pastedFromHost())),
    },
    {
      id: "select-all",
      label: "Select all",
      icon: "text",
      chord: "a",
      run: () => session.feed.withHistory(() => xterm.selectAll()),
    },
    { id: "find", label: "Find…", icon: "search", chord: "f", run: () => findRequests.value++ },
  ];
  const { terminal } = currentTab(agent);
  if (terminal?.id === session.id && isClosable(terminal)) {
    actions.push({
      id: "close-terminal",
      label: "Close terminal",
      icon: "close",
      run: () => closeTerminal(agent.id, terminal),
    });
  }
  return actions;
}
