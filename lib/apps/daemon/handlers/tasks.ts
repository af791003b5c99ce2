import type { Task } from "../api.ts";
import { Refusal } from "../../../core/refusals.ts";
import { isUnfinished } from "../../../features/friends/tasks/advance.ts";
import type { TaskName } from "../../../features/friends/tasks/book.ts";
import { clean, cleanLine } from "../../../features/friends/tasks/clean.ts";
import { remotesByKey } from "../../../features/friends/tasks/clones.ts";
import type { Friends } from "../../../features/friends/tasks/friends.ts";
import {
  MAX_UNFINISHED_TASKS,
  NEAR_LIMIT_PERCENT,
} from "../../../features/friends/tasks/limits.ts";
import type { TaskPost } from "../../../features/friends/tasks/posts.ts";
import { rulesOf } from "../../../features/friends/tasks/record.ts";
import * as sync from "../../../features/friends/tasks/sync.ts";
import * as taking from "../../../features/friends/tasks/take.ts";
import { DAY_MS } from "../../../features/friends/tasks/take_mode.ts";
import { postCard } from "../../../features/friends/tasks/task_questions.ts";
import { taskViews, usageWaitUntil } from "../../../features/friends/tasks/views.ts";
import type { Handler } from "../context.ts";
import { self } from "./self.ts";

const USAGE_WAIT_MS = { unstated: 15 * 60_000, most: 7 * DAY_MS };
const MINUTE_MS = 60_000;

function postTask(friends: Friends, id: string, task: TaskPost & { kind: "task" }): Promise<void> {
  const group = friends.group(id);
  if (!group.projects.some(({ key }) => key === task.project)) throw new Refusal("not-linked");
  const own = friends.book.of(id).filter((task) =>
    task.author === friends.me && isUnfinished(task)
  );
  if (own.length + group.unsent >= MAX_UNFINISHED_TASKS) throw new Refusal("too-many-tasks");
  return friends.post(id, task);
}

function heldByMe(friends: Friends, name: TaskName): Task {
  const task = friends.book.get(name);
  if (task.taker !== friends.me) throw new Refusal("not-your-task");
  if (task.status !== "taken") throw new Refusal("task-gone");
  return task;
}

export const list: Handler<"tasks.list"> = async ({ daemon }, { group }) => {
  const { friends, settings } = daemon;
  await settings.ready;
  await friends.ready();
  const groups = group === undefined ? friends.view?.groups ?? [] : [friends.group(group)];
  return groups.flatMap(({ id }) => taskViews(daemon, id));
};

export const read: Handler<"task.read"> = ({ daemon }, name) => ({
  body: daemon.friends.book.body(name),
});

export const post: Handler<"task.post"> = async ({ daemon }, { group, fromAgent, ...task }) => {
  const from = fromAgent === undefined
    ? null
    : await sync.pushedBy(daemon, daemon.agents.get(fromAgent), task.project);
  await postTask(daemon.friends, group, { kind: "task", ...task, byAgent: false, from });
};

export const take: Handler<"task.take"> = async ({ daemon, asker }, name) => ({
  agent: (await taking.takeByHand(daemon, name, asker)).id,
});

export const giveBack: Handler<"task.giveBack"> = ({ daemon }, name) =>
  taking.giveBack(daemon, heldByMe(daemon.friends, name));

export const cancel: Handler<"task.cancel"> = ({ daemon: { friends } }, name) => {
  const task = friends.book.get(name);
  if (task.author !== friends.me) throw new Refusal("not-your-task");
  if (!isUnfinished(task)) throw new Refusal("task-gone");
  return friends.post(task.group, { kind: "cancel", task: task.number });
};

export const finish: Handler<"task.finish"> = async ({ daemon }, { summary, ...name }) => {
  const { group, number } = heldByMe(daemon.friends, name);
  await daemon.friends.post(group, { kind: "finish", task: number, summary });
  const agent = taking.agentFor(daemon, name);
  if (agent) await daemon.reports.pushed(agent);
};

export const open: Handler<"task.open"> = async ({ daemon, asker }, name) => ({
  agent: (await taking.openResult(daemon, daemon.friends.book.get(name), asker)).id,
});

export const fastForward: Handler<"task.fastForward"> = ({ daemon, asker }, name) =>
  sync.fastForward(daemon, daemon.friends.book.get(name), asker);

export const reportUsage: Handler<"usage.report"> = async ({ daemon }, { percent, resetsAt }) => {
  const { friends, clock, settings } = daemon;
  await settings.ready;
  const now = clock.now();
  if (percent >= NEAR_LIMIT_PERCENT && friends.choices.now.on) {
    const until = Math.min(resetsAt ?? now + USAGE_WAIT_MS.unstated, now + USAGE_WAIT_MS.most);
    // Rounded, so that a monitor which reports every second does not write to the keyring as often.
    const rounded = Math.ceil(until / MINUTE_MS) * MINUTE_MS;
    await friends.choices.change((choices) => {
      if (until > now) choices.usageWaitUntil = Math.max(choices.usageWaitUntil, rounded);
    });
  }
  return { waitsUntil: usageWaitUntil(daemon) };
};

export const clearUsage: Handler<"usage.clear"> = ({ daemon }) =>
  daemon.friends.choices.change((choices) => void (choices.usageWaitUntil = 0));

export const agentPost: Handler<"self.task.post"> = async (
  context,
  { group: name, title, body },
) => {
  const { friends, projects, sheets } = context.daemon;
  const agent = self(context);
  const keys = await remotesByKey(await projects.git(agent.record.repo));
  const isAllowed = (group: string) => rulesOf(friends.choices.now, group).agentsMayPost;
  const [fit, another] = (friends.view?.groups ?? [])
    .filter((group) =>
      isAllowed(group.id) && (name ?? group.name).toLowerCase() === group.name.toLowerCase()
    )
    .flatMap((group) => {
      const project = group.projects.find(({ key }) => keys.has(key));
      return project ? { group, project } : [];
    });
  if (!fit) throw new Refusal("posts-not-allowed");
  if (another) throw new Refusal("which-group");
  const { group, project } = fit;
  const shown = {
    group: group.name,
    project: project.name,
    title: cleanLine(title),
    body: clean(body),
  };
  await sheets.ask(postCard(agent.record, shown), context.asker);
  if (!isAllowed(group.id)) throw new Refusal("posts-not-allowed");
  await postTask(friends, group.id, {
    kind: "task",
    title,
    body,
    project: project.key,
    byAgent: true,
    from: null,
  });
};

export const agentFinish: Handler<"self.task.finish"> = async (context, { summary }) => ({
  shared: await context.daemon.reports.finish(self(context), summary),
});
