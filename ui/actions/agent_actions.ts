/** What can be done to one agent, from its header, its menu or the palette. */
import { signal } from "@preact/signals";
import type { AgentState } from "../../lib/ipc/protocol.ts";
import { call } from "../link/daemon.ts";
import { copyText } from "../link/host.ts";
import { overlay, selected, showAgent } from "../model/navigation.ts";
import { attempt, note } from "../model/toasts.ts";
import { terminalSize } from "../terminal/pool.ts";
import type { Action } from "./action.ts";

/** The agents with a stop or a resume on its way. */
export const changing = signal<readonly string[]>([]);

/** An agent that is starting has no process yet, and one whose turn failed still has its own. */
export function isRunning({ pid, status }: AgentState): boolean {
  return pid !== null || status === "starting" || status === "needs-you";
}

async function change(id: string, request: () => Promise<unknown>): Promise<void> {
  if (changing.value.includes(id)) return;
  changing.value = [...changing.value, id];
  await attempt(request());
  changing.value = changing.value.filter((other) => other !== id);
}

export function stop({ id }: AgentState): Promise<void> {
  return change(id, () => call("agent.stop", { id }));
}

export function resume({ id }: AgentState): Promise<void> {
  if (selected.value?.id === id) showAgent(id, "claude");
  return change(id, () => call("agent.resume", { id, size: terminalSize() }));
}

export function agentActions(agent: AgentState): Action[] {
  const { id } = agent;
  const copy = (text: string) => () => {
    copyText(text);
    note("Copied.");
  };
  return [
    isRunning(agent)
      ? { id: "stop", label: "Stop agent", icon: "stop", run: () => stop(agent) }
      : { id: "resume", label: "Resume agent", icon: "play", chord: "r", run: () => resume(agent) },
    {
      id: "shell",
      label: "Open shell",
      icon: "terminal",
      chord: "t",
      run: () => showAgent(id, "shell"),
    },
    {
      id: "rename",
      label: "Rename agent…",
      icon: "pencil",
      run: () => overlay.value = { kind: "rename", id },
    },
    {
      id: "pull-request",
      label: "Preview pull request",
      icon: "pull",
      run: () => overlay.value = { kind: "pull-request", id },
    },
    { id: "copy-branch", label: "Copy branch name", icon: "copy", run: copy(agent.branch) },
    { id: "copy-path", label: "Copy worktree path", icon: "copy", run: copy(agent.worktree) },
  ];
}
