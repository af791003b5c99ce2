/** Friends as the window and the command line see it. */
import type { FriendsState, Group, TaskView } from "../api.ts";
import { autoVerdict } from "./auto.ts";
import type { KnownGroup } from "./friends.ts";
import type { TaskHost } from "./host.ts";
import { rulesOf } from "./record.ts";
import { agentFor } from "./take.ts";
import { modeNow, takeMode } from "./take_mode.ts";

export function taskViews(host: TaskHost, group: string): TaskView[] {
  const { friends } = host;
  const rules = rulesOf(friends.choices.now, group);
  return friends.tasks(group).reverse().map((task) => ({
    ...task,
    mode: modeNow(rules, task, friends.me),
    agent: agentFor(host, task)?.id ?? null,
  }));
}

function groupView(host: TaskHost, group: KnownGroup): Group {
  const { friends } = host;
  const rules = rulesOf(friends.choices.now, group.id);
  const { modes, auto, atOnce, aDay, agentsMayPost } = rules;
  const verdict = autoVerdict(host, group, friends.choices.now);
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

export function usageWaitUntil({ friends, clock }: TaskHost): string | null {
  const until = friends.choices.now.usageWaitUntil;
  return until > clock.now() ? new Date(until).toISOString() : null;
}

export function friendsState(host: TaskHost): FriendsState {
  const { view, choices, problems, revision, slot } = host.friends;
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
    groups: view?.groups.map((group) => groupView(host, group)) ?? [],
    problems,
    reports,
    sync,
    usageWaitUntil: usageWaitUntil(host),
    taskAgents,
    revision,
  };
}
