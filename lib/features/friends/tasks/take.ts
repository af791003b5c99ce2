/** From an open task to the taker's own agent. */
import type { Agent } from "../../../core/agents/agent.ts";
import { createAgent } from "../../../core/agents/create.ts";
import { readyToStart } from "../../../core/agents/start.ts";
import { defaultBranch } from "../../../core/git/repository.ts";
import type { Task } from "../../../apps/daemon/api.ts";
import { Refusal } from "../../../core/refusals.ts";
import { sensitivePathsBetween } from "../../../core/worktrees/steering/commits.ts";
import type { Asker } from "../../../core/sheets/sheets.ts";
import type { TaskName } from "./book.ts";
import { taskPrompt } from "./clean.ts";
import type { TaskParts } from "./parts.ts";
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
  { friends, agents }: TaskParts,
  { group, number }: TaskName,
): Agent | undefined {
  const link = friends.choices.now.taskAgents.findLast((link) =>
    link.group === group && link.number === number
  );
  return link && agents.all.find(({ id }) => id === link.agent);
}

/** Everything that can fail is tried before the take, so that no task is held in vain. */
export async function planFor(parts: TaskParts, task: Task, repo: string): Promise<Plan> {
  const { friends, projects, home } = parts;
  if (!friends.group(task.group).projects.some(({ key }) => key === task.project)) {
    throw new Refusal("not-linked");
  }
  await readyToStart(parts);
  const project = await projects.git(repo);
  const usual = await defaultBranch(project);
  const prompt = taskPrompt({ title: task.title, body: friends.book.body(task) });
  if (!task.from) return { task, repo, prompt, sensitive: [] };
  await fetchPushed(parts, project, { key: task.project, ...task.from });
  const commits = { from: usual.commit, to: task.from.commit, scratch: home.scratch };
  return { task, repo, prompt, sensitive: await sensitivePathsBetween(project, commits) };
}

function isStartable(parts: TaskParts, name: TaskName): boolean {
  const { status, taker } = parts.friends.book.get(name);
  // A crash can come between the take and the agent's start.
  return status === "open" ||
    (status === "taken" && taker === parts.friends.me && !agentFor(parts, name));
}

export async function takeByHand(parts: TaskParts, name: TaskName, asker: Asker): Promise<Agent> {
  const { friends, sheets } = parts;
  const task = friends.book.get(name);
  const group = friends.group(task.group);
  if (!friends.tasks(group.id).includes(task)) throw new Refusal("no-such-task");
  if (!isStartable(parts, task)) throw new Refusal("task-gone");
  const mode = takeMode(rulesOf(friends.choices.now, group.id), task, friends.me);
  if (task.status === "open" && mode === "off") throw new Refusal("take-off");
  const plan = await planFor(parts, task, await friends.cloneOf(task.project));
  await sheets.ask(takeQuestion(group, plan), asker);
  return takeAndStart(parts, plan, { asker });
}

/** The agent starts only once the take has come back in the log, ahead of anyone else's. */
export function takeAndStart(
  parts: TaskParts,
  { task, repo, prompt }: Plan,
  { asker, isStillWanted }: { asker: Asker; isStillWanted?(): boolean },
): Promise<Agent> {
  const { friends, projects } = parts;
  const { group, number } = task;
  return projects.inTurn(`task ${group} ${number}`, async () => {
    if (!isStartable(parts, task)) throw new Refusal("task-gone");
    if (!friends.isReady(friends.group(group))) throw new Refusal("group-not-ready");
    const isOpen = () => friends.choices.now.on && friends.book.find(task)?.status === "open";
    if (isOpen()) await friends.post(group, { kind: "take", task: number });
    if (!await friends.news.until(() => !isOpen(), { ms: TAKE_TIMEOUT_MS })) {
      throw new Refusal("take-unconfirmed");
    }
    const now = friends.book.get(task);
    if (now.status !== "taken" || now.taker !== friends.me) throw new Refusal("task-gone");
    try {
      // The relay decides how long that took, and the owner may have changed their mind meanwhile.
      if (isStillWanted && !isStillWanted()) throw new Refusal("take-off");
      return await createAgent(parts, {
        repo,
        title: task.title,
        prompt,
        asker,
        foreignCommit: task.from?.commit,
        beforeStart: (agent) => link(parts, agent, task),
      });
    } catch (error) {
      await giveBack(parts, task).catch(() => {});
      throw error;
    }
  });
}

async function link(
  { friends, settings }: TaskParts,
  { id }: Agent,
  { group, number }: TaskName,
): Promise<void> {
  await settings.keepManual(id);
  await friends.choices.change(({ taskAgents }) => taskAgents.push({ agent: id, group, number }));
}

/** Its agent stays, as one of the owner's own, and reports no more. */
export async function giveBack({ friends }: TaskParts, { group, number }: TaskName): Promise<void> {
  await friends.post(group, { kind: "give-back", task: number });
  await friends.choices.changeGroup(group, (rules, choices) => {
    leaveToOwner(rules, number);
    choices.taskAgents = choices.taskAgents.filter((link) =>
      link.group !== group || link.number !== number
    );
  });
}

export async function openResult(parts: TaskParts, task: Task, asker: Asker): Promise<Agent> {
  if (!task.result) throw new Refusal("no-result");
  const repo = await parts.friends.cloneOf(task.project);
  await fetchPushed(parts, await parts.projects.git(repo), { key: task.project, ...task.result });
  return createAgent(parts, {
    repo,
    title: task.title,
    asker,
    foreignCommit: task.result.commit,
    beforeStart: ({ id }) => parts.settings.keepManual(id),
  });
}
