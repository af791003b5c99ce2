/** Friends as the window and the command line see it. */
import type { FriendsState, Group, TaskView } from "../../../apps/daemon/api.ts";
import { autoVerdict } from "./auto.ts";
import type { KnownGroup } from "./friends.ts";
import type { TaskParts } from "./parts.ts";
import { rulesOf } from "./record.ts";
import { agentFor } from "./take.ts";
import { modeNow, takeMode } from "./take_mode.ts";

export function taskViews(parts: TaskParts, group: string): TaskView[] {
  const { friends } = parts;
  const rules = rulesOf(friends.choices.now, group);
  return friends.tasks(group).reverse().map((task) => ({
    ...task,
    mode: modeNow(rules, task, friends.me),
    agent: agentFor(parts, task)?.id ?? null,
  }));
}

function groupView(parts: TaskParts, group: KnownGroup): Group {
  const { friends } = parts;
  const rules = rulesOf(friends.choices.now, group.id);
  const { modes, auto, atOnce, aDay, agentsMayPost } = rules;
  const verdict = autoVerdict(parts, group, friends.choices.now);
  return {
    ...group,
    projects: group.projects.map((project) => ({
      ...project,
      repo: friends.clones.get(project.key) ?? null,
    })),
    modes,
    auto: auto.map(({ project, members }) => ({ project, members })),
    atOnce,
    aDay,
    autoWaits: verdict && "wait" in verdict ? verdict.wait : null,
    agentsMayPost,
    toTake:
      friends.tasks(group.id).filter((task) =>
        task.status === "open" && task.author !== friends.me &&
        takeMode(rules, task, friends.me) !== "off"
      ).length,
  };
}

export function usageWaitUntil({ friends, clock }: TaskParts): string | null {
  const until = friends.choices.now.usageWaitUntil;
  return until > clock.now() ? new Date(until).toISOString() : null;
}

export function friendsState(parts: TaskParts): FriendsState {
  const { view, choices, problems, revision, slot } = parts.friends;
  const { on, relay, reports, sync, taskAgents } = choices.now;
  return {
    on,
    relay,
    me: view && { id: view.id, name: view.name ?? "" },
    connection: !on
      ? { state: "off" }
      : slot.problem
      ? { state: "offline", reason: slot.problem }
      : view?.connection ?? { state: "connecting" },
    friends: view?.friends ?? [],
    blocked: view?.blocked ?? [],
    groups: view?.groups.map((group) => groupView(parts, group)) ?? [],
    problems,
    reports,
    sync,
    usageWaitUntil: usageWaitUntil(parts),
    taskAgents,
    revision,
  };
}
