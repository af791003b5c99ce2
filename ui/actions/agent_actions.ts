/** What can be done to one agent, from its header, its menu or the palette. */
import { signal } from "@preact/signals";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import { copyText } from "../link/host.ts";
import type { Action } from "../model/action.ts";
import {
  overlay,
  selected,
  showAgent,
  showAlone,
  shownAgents,
  showTogether,
} from "../model/navigation.ts";
import { actionsIn } from "../model/registry.ts";
import { commandsOf } from "../model/state.ts";
import { attempt, note } from "../model/toasts.ts";
import { terminalSize } from "../terminal/pool.ts";
import { editorAction, isServing, portAction, runAction } from "./worktree_actions.ts";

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

/** With `setup`, the setup command runs or is skipped, whether or not it is due. */
export function resume({ id }: AgentState, { setup }: { setup?: boolean } = {}): Promise<void> {
  if (selected.value?.id === id) showAgent(id, "claude");
  return change(id, () => call("agent.resume", { id, setup, size: terminalSize() }));
}

/** Whether resuming would run the setup command first. */
export function awaitsSetup(agent: AgentState): boolean {
  return agent.setupIsDue && !!commandsOf(agent).setup;
}

function setupActions(agent: AgentState): Action[] {
  if (!commandsOf(agent).setup || agent.status === "starting") return [];
  if (awaitsSetup(agent) && !isRunning(agent)) {
    const run = () => resume(agent, { setup: false });
    return [{ id: "skip-setup", label: "Start without setup", icon: "play", run }];
  }
  const run = async () => {
    if (isRunning(agent)) await stop(agent);
    await resume(agent, { setup: true });
  };
  return [{ id: "setup", label: "Restart agent with setup", icon: "refresh", run }];
}

export function agentActions(agent: AgentState): Action[] {
  const { id } = agent;
  const copy = (text: string) => () => {
    copyText(text);
    note("Copied.");
  };
  if (agent.status === "archived") return actionsIn("menuEnd", agent);
  const openBeside: Action = {
    id: "beside",
    label: "Open beside",
    icon: "columns",
    run: () => showTogether(id),
  };
  const alone: Action = {
    id: "alone",
    label: "Close the other panes",
    icon: "close",
    run: () => showAlone(id),
  };
  const shown = shownAgents.value;
  return [
    ...selected.value && !shown.includes(agent) ? [openBeside] : shown.length > 1 ? [alone] : [],
    isRunning(agent)
      ? { id: "stop", label: "Stop agent", icon: "stop", run: () => stop(agent) }
      : { id: "resume", label: "Resume agent", icon: "play", chord: "r", run: () => resume(agent) },
    ...setupActions(agent),
    ...actionsIn("menuStart", agent),
    { ...runAction(agent), startsGroup: true },
    ...isServing(agent) ? [portAction(agent)] : [],
    editorAction(agent),
    {
      id: "shell",
      label: "Open shell",
      icon: "terminal",
      chord: "t",
      run: () => showAgent(id, "shell"),
    },
    {
      id: "choices",
      startsGroup: true,
      label: "Mode, model and Contained…",
      icon: "sliders",
      run: () => overlay.value = { kind: "choices", id },
    },
    {
      id: "rename",
      label: "Rename agent…",
      icon: "pencil",
      run: () => overlay.value = { kind: "rename", id },
    },
    { id: "copy-branch", label: "Copy branch name", icon: "copy", run: copy(agent.branch) },
    { id: "copy-path", label: "Copy worktree path", icon: "copy", run: copy(agent.worktree) },
    ...actionsIn("menuEnd", agent).map((action, i) => ({ ...action, startsGroup: i === 0 })),
  ];
}
