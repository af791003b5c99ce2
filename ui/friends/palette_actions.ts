/** Friends in the palette. What concerns one group or task is offered while that is in view. */
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { type Group, TAKE_MODES } from "../../lib/features/friends/api.ts";
import type { Action } from "../model/action.ts";
import { page, selected, show } from "../model/navigation.ts";
import { state } from "../model/state.ts";
import { oneLine } from "../model/words.ts";
import * as groups from "./group_actions.ts";
import { findGroup, friends, isMe, openDialog } from "./model.ts";
import * as people from "./people_actions.ts";
import { taskActions } from "./task_actions.ts";
import { showInbox, shownGroup, shownTask } from "./tasks.ts";

export function friendsActions(): Action[] {
  const { on, connection, usageWaitUntil, blocked } = friends.value;
  const settings: Action = {
    id: "friends",
    label: on ? "Go to Settings › Friends" : "Turn on Friends…",
    icon: "people",
    run: () => show({ kind: "friends" }),
  };
  if (!on) return [settings];
  return [
    { id: "inbox", label: "Go to Inbox", icon: "inbox", chord: "i", run: () => showInbox() },
    ...actionsInView(),
    settings,
    people.COPY_INVITE,
    people.OPEN_INVITE,
    people.CANCEL_INVITES,
    groups.NEW_GROUP,
    ...friends.value.groups.flatMap((group) => [
      ...group.projects.length > 0 ? [groups.postAction(group)] : [],
      groups.settingsAction(group),
    ]),
    ...connection.state === "offline" ? [people.RETRY] : [],
    ...usageWaitUntil ? [people.CLEAR_USAGE] : [],
    ...friends.value.friends.flatMap(people.friendActions),
    ...blocked.map(people.unblockAction),
    ...state.value.projects.map(people.syncAction),
    people.reportsAction(),
    people.TURN_OFF,
  ];
}

function actionsInView(): Action[] {
  if (selected.value) return agentActions(selected.value);
  const here = page.value;
  const group = here.kind === "group"
    ? findGroup(here.id)
    : here.kind === "inbox" && shownGroup.value;
  if (!group) return [];
  const task = here.kind === "inbox" && shownTask.value;
  return [...task ? taskActions(group, task) : [], ...groupActions(group)];
}

function agentActions({ id, repo, status }: AgentState): Action[] {
  const link = friends.value.taskAgents.find(({ agent }) => agent === id);
  const linked = friends.value.groups.filter(({ projects }) =>
    status !== "archived" && projects.some((project) => project.repo === repo)
  );
  return [
    ...(link ? [link] : []).map(({ group, number }): Action => ({
      id: "agent-task",
      label: "Show this agent's task",
      icon: "inbox",
      run: () => showInbox(group, number),
    })),
    ...linked.map((group): Action => ({
      id: `post-from-${group.id}`,
      label: `Hand this branch to ${oneLine(group.name)} as a task…`,
      icon: "send",
      run: () => openDialog({ name: "post", group: group.id, fromAgent: id }),
    })),
  ];
}

function groupActions(group: Group): Action[] {
  const current = groups.modeOf(group, {}) ?? "ask";
  const admins = () => [
    ...groups.addActions(group),
    ...group.members.filter(({ id }) => !isMe(id)).map((one) => groups.removeAction(group, one)),
    ...groups.linkActions(group),
    ...group.projects.map((project) => groups.unlinkAction(group, project)),
  ];
  return [
    ...TAKE_MODES.filter((mode) => mode !== current).map((mode): Action => ({
      id: `mode-${mode}`,
      label: `Take mode of ${oneLine(group.name)}: ${groups.MODE_WORDS[mode]}`,
      icon: "sliders",
      run: () => groups.setMode(group, {}, mode),
    })),
    ...isMe(group.admin) ? admins() : [],
    groups.agentsAction(group),
    groups.leaveAction(group),
  ];
}
