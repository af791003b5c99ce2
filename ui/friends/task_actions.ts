/** What can be done to one task, from the Inbox or the palette. */
import { signal } from "@preact/signals";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import type { Group, TaskView } from "../../lib/features/friends/api.ts";
import { isUnfinished } from "../../lib/features/friends/tasks/advance.ts";
import { call } from "../link/daemon.ts";
import type { ButtonAction } from "../model/action.ts";
import { page, showAgent } from "../model/navigation.ts";
import { agents, findAgent } from "../model/state.ts";
import { attempt, note } from "../model/toasts.ts";
import { friends, isMe, openDialog, projectOf } from "./model.ts";
import { isToTake, keyOf } from "./tasks.ts";
import { report } from "./unsent.ts";

/** By task, the id of the action that is under way. */
export const underWay = signal<Readonly<Record<string, string | undefined>>>({});

/** The agent of a finished task that has work which the remote lacks. */
export function awaitingPush(group: Group, task: TaskView): AgentState | undefined {
  const isShared = friends.value.sync.includes(projectOf(group, task)?.repo ?? "");
  const agent = task.work && isShared ? findAgent(task.agent) : undefined;
  if (!agent || agent.status === "archived") return;
  return task.work === "unpushed" || (!task.result && agent.marks?.uncommitted) ? agent : undefined;
}

/** The likely next step comes first. */
export function taskActions(group: Group, task: TaskView): ButtonAction[] {
  const name = { group: task.group, number: task.number };
  const key = keyOf(task);
  const agent = findAgent(task.agent);
  // What waits to be sent turns off all that would contradict it.
  const isFree = !task.waiting && !group.leaving;
  const isHeld = task.status === "taken" && isMe(task.taker) && isFree;
  const hasResult = task.result !== null && !isMe(task.taker);
  const isFromMyBranch = isMe(task.author) &&
    agents.value.some(({ repo, branch }) =>
      branch === task.from?.branch && repo === projectOf(group, task)?.repo
    );

  const start = async (command: "task.take" | "task.open") => {
    const started = await call(command, name);
    if (page.value.kind === "inbox") showAgent(started.agent);
  };
  const send = (command: "task.giveBack" | "task.cancel", done: string) =>
    report(call(command, name), done);

  const offers: [boolean, ButtonAction][] = [
    [isToTake(task), {
      id: "take",
      label: "Take this task",
      short: "Take",
      icon: "play",
      run: () => start("task.take"),
    }],
    [isHeld && !agent, {
      id: "start",
      label: "Start this task's agent",
      short: "Start the agent",
      icon: "play",
      run: () => start("task.take"),
    }],
    [agent !== undefined, {
      id: "agent",
      label: "Go to this task's agent",
      short: "Go to the agent",
      icon: "terminal",
      run: () => showAgent(agent!.id),
    }],
    [hasResult && isFromMyBranch, {
      id: "forward",
      label: "Fast-forward to this task's result",
      short: "Fast-forward",
      icon: "merge",
      run: () =>
        call("task.fastForward", name).then(() => note("The branch has the result's commits.")),
    }],
    [hasResult, {
      id: "open",
      label: "Open this task's result as a new agent",
      short: "Open the result",
      icon: "branch",
      run: () => start("task.open"),
    }],
    [isHeld, {
      id: "finish",
      label: "Finish this task…",
      short: "Finish…",
      icon: "check",
      run: () => openDialog({ name: "finish", ...name }),
    }],
    [isHeld, {
      id: "give-back",
      label: "Give this task back",
      short: "Give back",
      icon: "left",
      run: () => send("task.giveBack", "Given back. Its agent stays yours."),
    }],
    [isMe(task.author) && isUnfinished(task) && isFree, {
      id: "cancel",
      label: "Cancel this task",
      short: "Cancel task",
      icon: "close",
      run: () => send("task.cancel", "Cancelled."),
    }],
  ];

  return offers.filter(([applies]) => applies).map(([, action]) => ({
    ...action,
    id: `task-${action.id}`,
    async run() {
      if (action.id === "agent") return action.run();
      if (underWay.value[key]) return;
      underWay.value = { ...underWay.value, [key]: `task-${action.id}` };
      await attempt(Promise.resolve(action.run()));
      underWay.value = { ...underWay.value, [key]: undefined };
    },
  }));
}
