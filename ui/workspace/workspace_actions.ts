/** What can be done with an agent's worktree. */
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import type { Action } from "../actions/action.ts";
import { call } from "../link/daemon.ts";
import { whileBusy } from "../model/busy.ts";
import { showAgent } from "../model/navigation.ts";
import { commandsOf } from "../model/state.ts";
import { attempt, note } from "../model/toasts.ts";
import { openLink } from "../terminal/links.ts";
import { terminalSize } from "../terminal/pool.ts";

export function isServing({ terminals }: AgentState): boolean {
  return terminals.some(({ kind, running }) => kind === "run" && running);
}

export function runAction(agent: AgentState): Action {
  const { id } = agent;
  const start = () => {
    showAgent(id, "run");
    if (commandsOf(agent).run) attempt(call("run.start", { id, size: terminalSize() }));
  };
  const stop = () => attempt(call("run.stop", { id }));
  return isServing(agent)
    ? { id: "run", label: "Stop the run command", icon: "stop", chord: "g", run: stop }
    : { id: "run", label: "Start the run command", icon: "play", chord: "g", run: start };
}

export function portAction({ port }: AgentState): Action {
  return {
    id: "port",
    label: `Open localhost:${port} in the browser`,
    icon: "external",
    run: () => openLink(`http://localhost:${port}/`),
  };
}

export function editorAction({ id }: AgentState): Action {
  const run = () => attempt(call("editor.open", { id }));
  return { id: "editor", label: "Open in editor", icon: "code", chord: "e", run };
}

export function archiveAction({ id, title }: AgentState): Action {
  const archive = async () => {
    await call("agent.archive", { id });
    note(`Archived “${visible(title)}”. Restore it from Worktrees.`);
  };
  const run = () => attempt(whileBusy(id, "Archiving…", archive));
  return { id: "archive", label: "Archive agent", icon: "archive", run };
}

export function restoreAction({ id }: AgentState): Action {
  const run = () => attempt(whileBusy(id, "Restoring…", () => call("agent.restore", { id })));
  return { id: "restore", label: "Restore agent", icon: "refresh", run };
}

export function deleteAction({ id }: AgentState): Action {
  const run = () => attempt(whileBusy(id, "Deleting…", () => call("agent.delete", { id })));
  return { id: "delete", label: "Delete agent…", icon: "trash", run };
}
