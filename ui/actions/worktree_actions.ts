/** What can be done with an agent's worktree. */
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import type { Action } from "../model/action.ts";
import { showAgent } from "../model/navigation.ts";
import { commandsOf } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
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
