/** What can be done to a group. The daemon asks before each change of members or projects. */
import type { Group, LinkedProject, TakeMode, TakeScope } from "../../lib/features/friends/api.ts";
import type { Person } from "../../lib/features/friends/service/types.ts";
import { call } from "../link/daemon.ts";
import type { Action, ButtonAction } from "../model/action.ts";
import { show } from "../model/navigation.ts";
import { state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import { oneLine } from "../model/words.ts";
import { friends, openDialog } from "./model.ts";
import { report } from "./unsent.ts";

export const MODE_WORDS: Record<TakeMode, string> = { off: "Off", ask: "Ask", auto: "Auto" };

export const NEW_GROUP: ButtonAction = {
  id: "new-group",
  label: "New group…",
  short: "New group",
  icon: "plus",
  run: () => openDialog({ name: "new-group" }),
};

export function postAction({ id, name }: Group): ButtonAction {
  return {
    id: `post-${id}`,
    label: `Post a task to ${oneLine(name)}…`,
    short: "Post a task",
    icon: "send",
    run: () => openDialog({ name: "post", group: id }),
  };
}

export function settingsAction({ id, name }: Group): ButtonAction {
  return {
    id: `group-${id}`,
    label: `Group settings: ${oneLine(name)}`,
    short: "Group settings",
    icon: "sliders",
    run: () => show({ kind: "group", id }),
  };
}

export function leaveAction({ id, name }: Group): ButtonAction {
  return {
    id: `leave-${id}`,
    label: `Leave ${oneLine(name)}`,
    short: "Leave",
    icon: "left",
    run: () => attempt(report(call("group.leave", { group: id }))),
  };
}

export function addAction(group: Group, { id, name }: Person): Action {
  return {
    id: `add-${id}`,
    label: `Add ${oneLine(name)} to ${oneLine(group.name)}`,
    icon: "plus",
    run: () => attempt(report(call("group.add", { group: group.id, member: id }))),
  };
}

export function addActions(group: Group): Action[] {
  return friends.value.friends
    .filter(({ id, stage }) => stage === "friend" && !group.members.some((m) => m.id === id))
    .map((friend) => addAction(group, friend));
}

export function removeAction(group: Group, { id, name }: Person): Action {
  return {
    id: `remove-member-${id}`,
    label: `Remove ${oneLine(name)} from ${oneLine(group.name)}`,
    icon: "minus",
    run: () => attempt(report(call("group.remove", { group: group.id, member: id }))),
  };
}

export function linkActions(group: Group): Action[] {
  return state.value.projects
    .filter(({ repo }) => !group.projects.some((linked) => linked.repo === repo))
    .map(({ repo, name }) => ({
      id: `link-${repo}`,
      label: `Link ${oneLine(name)} to ${oneLine(group.name)}`,
      icon: "link",
      run: () => attempt(report(call("group.link", { group: group.id, repo }))),
    }));
}

export function unlinkAction(group: Group, { key, name }: LinkedProject): Action {
  return {
    id: `unlink-${key}`,
    label: `Unlink ${oneLine(name)} from ${oneLine(group.name)}`,
    icon: "minus",
    run: () => attempt(report(call("group.unlink", { group: group.id, project: key }))),
  };
}

export function agentsAction({ id, name, agentsMayPost }: Group): Action {
  return {
    id: `agents-${id}`,
    label: agentsMayPost
      ? `Stop agents from offering tasks to ${oneLine(name)}`
      : `Let agents offer tasks to ${oneLine(name)}`,
    icon: "send",
    run: () => attempt(call("group.agents", { group: id, mayPost: !agentsMayPost })),
  };
}

export function modeOf({ modes }: Group, { project, member }: TakeScope): TakeMode | null {
  return modes.find((rule) => rule.project === project && rule.member === member)?.mode ?? null;
}

/** Auto for more than one member first asks which. The daemon's warning follows either way. */
export function setMode({ id }: Group, scope: TakeScope, mode: TakeMode | null): void {
  if (mode === "auto" && !scope.member) openDialog({ name: "auto", group: id, scope });
  else attempt(call("group.mode", { group: id, ...scope, mode }));
}
