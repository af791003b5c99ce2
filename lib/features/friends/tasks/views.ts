/** Friends as the window and the command line see it. */
import type { FriendsState, Group, TaskView } from "../api.ts";
import { autoVerdict } from "./auto.ts";
import { decisionOn, isOffered, type KnownGroup, waitingIn } from "./group.ts";
import type { TaskHost } from "./host.ts";
import { rulesOf } from "./record.ts";
import { agentFor } from "./take.ts";
import { modeNow, takeMode } from "./take_mode.ts";

export function taskViews(host: TaskHost, id: string): TaskView[] {
  const { friends } = host;
  const group = friends.group(id);
  const rules = rulesOf(friends.choices.now, id);
  return friends.tasks(id).reverse().map((task) => {
    const agent = task.taker === friends.me ? agentFor(host, task)?.id ?? null : null;
    const waiting = decisionOn(group, task.number);
    return {
      ...task,
      mode: task.barred.includes(friends.me) ? "off" : modeNow(rules, task, friends.me),
      agent,
      work: task.status === "done" && friends.work.get(agent ?? "") || null,
      waiting: waiting ?? null,
    };
  });
}

function groupView(host: TaskHost, group: KnownGroup): Group {
  const { friends } = host;
  const { posts: _posts, edits: _edits, ...shown } = group;
  const rules = rulesOf(friends.choices.now, group.id);
  const { modes, auto, atOnce, aDay, agentsMayPost } = rules;
  const verdict = autoVerdict(host, group, friends.choices.now);
  return {
    ...shown,
    waiting: waitingIn(group),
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
        isOffered(group, task, friends.me) &&
        takeMode(rules, task, friends.me) !== "off"
      ).length,
  };
}

export function usageWaitUntil({ friends, clock }: TaskHost): string | null {
  const until = friends.choices.now.usageWaitUntil;
  return until > clock.now() ? new Date(until).toISOString() : null;
}

export function friendsState(host: TaskHost): FriendsState {
  const { view, choices, problems, revision, slot, needsKeyring } = host.friends;
  const { on, relay, reports, sync, taskAgents, notes } = choices.now;
  return {
    on,
    needsKeyring,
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
    notes: on ? notes : [],
    reports,
    sync,
    usageWaitUntil: usageWaitUntil(host),
    taskAgents,
    revision,
  };
}
