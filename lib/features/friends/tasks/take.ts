/** From an open task to the taker's own agent. */
import type { Agent } from "../../../core/agents/agent.ts";
import { defaultBranch } from "../../../core/git/repository.ts";
import type { Asker } from "../../../core/sheets/sheets.ts";
import { sensitivePathsBetween } from "../../../core/worktrees/steering/commits.ts";
import type { Task } from "../api.ts";
import { refusal } from "../refusals.ts";
import type { TaskName } from "./book.ts";
import { taskPrompt } from "./clean.ts";
import type { TaskHost } from "./host.ts";
import { leaveToOwner, rulesOf } from "./record.ts";
import { fetchPushed } from "./sync.ts";
import { takeMode } from "./take_mode.ts";
import { takeQuestion } from "./task_questions.ts";

const TAKE_TIMEOUT_MS = 30_000;

interface Plan {
  task: Task;
  repo: string;
  prompt: string;
  /** The sensitive paths that the task's branch changes. */
  sensitive: string[];
}

export function agentFor(
  { friends, agents }: TaskHost,
  { group, number }: TaskName,
): Agent | undefined {
  const link = friends.choices.now.taskAgents.findLast((link) =>
    link.group === group && link.number === number
  );
  return link && agents.all.find(({ id }) => id === link.agent);
}

/** Everything that can fail is tried before the take, so that no task is held in vain. */
export async function planFor(host: TaskHost, task: Task, repo: string): Promise<Plan> {
  const { friends, projects, steering } = host;
  if (!friends.group(task.group).projects.some(({ key }) => key === task.project)) {
    throw refusal("not-linked");
  }
  await host.lifecycle.readyToStart();
  const project = await projects.git(repo);
  const defaultBase = await defaultBranch(project, { isOwners: true });
  const prompt = taskPrompt({ title: task.title, body: friends.book.body(task) });
  if (!task.from) return { task, repo, prompt, sensitive: [] };
  await fetchPushed(host, project, { key: task.project, ...task.from });
  const commits = {
    from: defaultBase.commit,
    to: task.from.commit,
    steering,
  };
  return { task, repo, prompt, sensitive: await sensitivePathsBetween(project, commits) };
}

function isStartable(host: TaskHost, name: TaskName): boolean {
  const { status, taker } = host.friends.book.get(name);
  // A crash can come between the take and the agent's start.
  return status === "open" ||
    (status === "taken" && taker === host.friends.me && !agentFor(host, name));
}

export async function takeByHand(host: TaskHost, name: TaskName, asker: Asker): Promise<Agent> {
  const { friends, sheets } = host;
  const task = friends.book.get(name);
  const group = friends.group(task.group);
  if (!friends.tasks(group.id).includes(task)) throw refusal("no-such-task");
  if (!isStartable(host, task)) throw refusal("task-gone");
  const mode = takeMode(rulesOf(friends.choices.now, group.id), task, friends.me);
  if (task.status === "open" && mode === "off") throw refusal("take-off");
  const plan = await planFor(host, task, await friends.cloneOf(task.project));
  await sheets.ask(takeQuestion(group, plan), asker);
  return takeAndStart(host, plan, { asker });
}

/** The agent starts only once the take has come back in the log, ahead of anyone else's. */
export function takeAndStart(
  host: TaskHost,
  { task, repo, prompt }: Plan,
  { asker, isStillWanted }: { asker: Asker; isStillWanted?(): boolean },
): Promise<Agent> {
  const { friends, projects } = host;
  const { group, number } = task;
  return projects.inTurn(`task ${group} ${number}`, async () => {
    if (!isStartable(host, task)) throw refusal("task-gone");
    if (!friends.isReady(friends.group(group))) throw refusal("group-not-ready");
    const isOpen = () => friends.choices.now.on && friends.book.find(task)?.status === "open";
    if (isOpen()) await friends.post(group, { kind: "take", task: number });
    if (!await friends.news.until(() => !isOpen(), { ms: TAKE_TIMEOUT_MS })) {
      throw refusal("take-unconfirmed");
    }
    const now = friends.book.get(task);
    if (now.status !== "taken" || now.taker !== friends.me) throw refusal("task-gone");
    try {
      // The relay decides how long that took, and the owner may have changed their mind meanwhile.
      if (isStillWanted && !isStillWanted()) throw refusal("take-off");
      return await host.lifecycle.create({
        repo,
        title: task.title,
        prompt,
        asker,
        foreignCommit: task.from?.commit,
        beforeStart: (agent) => link(host, agent, task),
      });
    } catch (error) {
      await giveBack(host, task).catch(() => {});
      throw error;
    }
  });
}

async function link(
  { friends, settings }: TaskHost,
  { id }: Agent,
  { group, number }: TaskName,
): Promise<void> {
  await settings.keepManual(id);
  await friends.choices.change(({ taskAgents }) => taskAgents.push({ agent: id, group, number }));
}

/** Its agent stays, as one of the owner's own, and reports no more. */
export async function giveBack({ friends }: TaskHost, { group, number }: TaskName): Promise<void> {
  await friends.post(group, { kind: "give-back", task: number });
  await friends.choices.changeGroup(group, (rules, choices) => {
    leaveToOwner(rules, number);
    choices.taskAgents = choices.taskAgents.filter((link) =>
      link.group !== group || link.number !== number
    );
  });
}

export async function openResult(host: TaskHost, task: Task, asker: Asker): Promise<Agent> {
  if (!task.result) throw refusal("no-result");
  const repo = await host.friends.cloneOf(task.project);
  await fetchPushed(host, await host.projects.git(repo), { key: task.project, ...task.result });
  return host.lifecycle.create({
    repo,
    title: task.title,
    asker,
    foreignCommit: task.result.commit,
    beforeStart: ({ id }) => host.settings.keepManual(id),
  });
}
