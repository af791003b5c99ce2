/** Ends each grant and each unsent post whose ground has gone, whoever took that away. */
import { Coalesced } from "../../../base/async/coalesced.ts";
import { logFault } from "../../../base/log.ts";
import { Refusal } from "../../../base/refusal.ts";
import type { Task } from "../api.ts";
import { isUnfinished } from "./advance.ts";
import type { TaskName } from "./book.ts";
import type { Friends } from "./friends.ts";
import {
  blockedIn,
  decisionOn,
  isOffered,
  type KnownGroup,
  staysLinked,
  staysMember,
} from "./group.ts";
import type { TaskHost } from "./host.ts";
import { unsentSummary } from "./notes.ts";
import type { TaskPost } from "./posts.ts";
import type { Choices } from "./record.ts";
import { queue } from "./sending.ts";
import { agentFor, giveBack } from "./take.ts";
import { endAuto } from "./take_mode.ts";

const REST_MS = 100;

export function runUpkeep(host: TaskHost): void {
  const { friends, clock, changes } = host;
  const rounds = new Coalesced(() => keepUp(host), { clock, restMs: REST_MS });
  friends.news.listen(() => rounds.request());
  let busy = "";
  changes.listen(() => {
    // A place comes free when an agent comes to rest, which is no news from the service.
    const now = String(friends.choices.now.taskAgents.map((link) => isBusy(host, link)));
    if (now !== busy) rounds.request();
    busy = now;
  });
}

export async function forgetProject(host: TaskHost, repo: string): Promise<void> {
  const forget = (choices: Choices) => forgetClones(choices, (other) => other === repo);
  await host.friends.choices.change(forget, { isSafer: true });
  await keepUp(host);
}

/** A command that takes something back awaits this, so that all of it has ended when it answers. */
export async function keepUp(host: TaskHost): Promise<void> {
  const { friends } = host;
  if (!friends.view) return;
  await friends.choices.change((choices) => tidy(host, choices)).catch(unlessRefused);
  for (const { id } of friends.view?.groups ?? []) await sweep(host, id).catch(unlessRefused);
}

/** What is refused now is tried again at the next news. */
function unlessRefused(error: unknown): void {
  if (!(error instanceof Refusal)) logFault("keeping up Friends", error);
}

function isBusy(host: TaskHost, name: TaskName): boolean {
  return ["starting", "working", "needs-you"].includes(agentFor(host, name)?.status ?? "");
}

function forgetClones(choices: Choices, isGone: (repo: string) => boolean): void {
  choices.sync = choices.sync.filter((repo) => !isGone(repo));
  for (const rules of Object.values(choices.groups)) {
    const gone = rules.auto.filter(({ repo }) => isGone(repo)).map(({ project }) => project);
    Object.assign(rules, endAuto(rules, ({ project }) => gone.includes(project)));
  }
}

function tidy(host: TaskHost, choices: Choices): void {
  const { friends, agents, projects } = host;
  if (!friends.view) return;
  const { me } = friends;
  const groups = new Map(friends.view.groups.map((group) => [group.id, group]));
  forgetClones(choices, (repo) => !projects.repos.includes(repo));
  choices.taskAgents = choices.taskAgents.filter((link) =>
    groups.has(link.group) && agents.all.some(({ id }) => id === link.agent) &&
    (friends.book.find(link) ?? { taker: me }).taker === me
  );
  for (const [id, rules] of Object.entries(choices.groups)) {
    const group = groups.get(id);
    if (!group) {
      delete choices.groups[id];
      continue;
    }
    Object.assign(
      rules,
      endAuto(
        rules,
        ({ project, member }) => !staysLinked(group, project) || !staysMember(group, member),
      ),
    );
    rules.agentsMayPost &&= !group.leaving;
    // A row that is gone or wound back frees no place. Only the task's end does.
    rules.held = rules.held.filter((number) => {
      const task = friends.book.find({ group: id, number });
      const hasEnded = task &&
        (task.status === "open"
          ? task.barred.includes(me)
          : task.status !== "taken" || task.taker !== me);
      return !hasEnded || isBusy(host, task);
    });
  }
}

async function sweep(host: TaskHost, id: string): Promise<void> {
  const { friends } = host;
  await friends.sending.run(async () => {
    for (const { number, post } of friends.group(id).posts) {
      if (isMoot(host, friends.group(id), post)) {
        await friends.call("withdraw", id, { post: number });
        const kept = unsentSummary(post);
        const agent = "task" in post ? agentFor(host, { group: id, number: post.task }) : null;
        if (kept) host.feed.add(agent?.id ?? null, "progress", kept);
      }
    }
  });
  const group = friends.group(id);
  if (group.leaving) return;
  for (const task of friends.book.of(id)) {
    const isHeld = task.status === "taken" && task.taker === friends.me;
    const isUnwanted = blockedIn(group).includes(task.author);
    if (isHeld && isUnwanted && !decisionOn(group, task.number)) await giveBack(host, task);
  }
  // Someone who is blocked can join later.
  if (friends.isReady(group)) await barBlocked(friends, id);
}

function isMoot(host: TaskHost, group: KnownGroup, post: TaskPost): boolean {
  const { friends } = host;
  const { reports, sync } = friends.choices.now;
  if (post.kind === "task") return group.leaving;
  const task = "task" in post && friends.book.find({ group: group.id, number: post.task });
  if (!task) return false;
  const isUnwanted = blockedIn(group).includes(task.author);
  switch (post.kind) {
    case "take":
      return !isOffered(group, task, friends.me);
    case "progress":
      return isUnwanted || !reports || group.leaving;
    case "finish":
      return isUnwanted || (post.byAgent && !reports);
    case "result":
      return isUnwanted || !sync.includes(agentFor(host, task)?.record.repo ?? "");
    default:
      return false;
  }
}

/**
 * Tells the group who may not take the owner's tasks, if that has changed. `before` is the book as
 * it was when the owner chose that, so that what a blocked member has finished since does not count.
 */
export async function barBlocked(
  friends: Friends,
  id: string,
  before?: { tasks: Task[]; seen: number },
): Promise<void> {
  await queue(friends, id, (group) => {
    const { tasks, seen } = before ?? { tasks: friends.book.of(id), seen: friends.book.reach(id) };
    const members = blockedIn(group);
    let lists = tasks.filter((task) => task.author === friends.me && isUnfinished(task))
      .map(({ barred }) => barred);
    for (const { post } of group.posts) {
      if (post.kind === "bar") lists = [post.members];
      if (post.kind === "task") lists.push(post.barred);
    }
    const isStale = (barred: string[]) =>
      group.members.some(({ id, blocked }) => blocked !== barred.includes(id));
    return lists.some(isStale) ? { kind: "bar", members, seen } : null;
  });
}
