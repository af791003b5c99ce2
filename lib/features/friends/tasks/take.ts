/** From an open task to the taker's own agent. */
import type { Agent } from "../../../core/agents/agent.ts";
import { defaultBranch } from "../../../core/git/repository.ts";
import type { Asker } from "../../../core/sheets/sheets.ts";
import { sensitivePathsBetween } from "../../../core/worktrees/steering/commits.ts";
import type { Sent, Task } from "../api.ts";
import { refusal } from "../refusals.ts";
import { askWhile, unlessMoot } from "./ask_while.ts";
import type { TaskName } from "./book.ts";
import { taskPrompt } from "./clean.ts";
import { decisionOn, isOffered, staysLinked } from "./group.ts";
import type { TaskHost } from "./host.ts";
import { leaveToOwner, rulesOf } from "./record.ts";
import { queue, send, withdraw } from "./sending.ts";
import { allowSetup, setupOf } from "./setup.ts";
import { fetchPushed } from "./sync.ts";
import { takeMode } from "./take_mode.ts";
import { takeQuestion } from "./task_questions.ts";

const TAKE_TIMEOUT_MS = 30_000;
/** A group catches up for a moment after each new stream. */
const CATCH_UP_MS = 5000;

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

/** The task that the owner holds or has ended with this agent, unless its poster is blocked. */
export function taskOf({ friends }: TaskHost, { id }: Agent): Task | undefined {
  const link = friends.view && friends.choices.now.taskAgents.find(({ agent }) => agent === id);
  if (!link || !friends.choices.now.on) return;
  return friends.tasks(link.group).find(({ number, taker }) =>
    number === link.number && taker === friends.me
  );
}

/** Everything that can fail is tried before the take, so that no task is held in vain. */
export async function planFor(host: TaskHost, task: Task, repo: string): Promise<Plan> {
  const { friends, projects, steering } = host;
  await host.lifecycle.readyToStart(repo);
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

/** Throws, saying why, once anything that the take rests on has been taken back. */
function checkOffered({ friends, projects }: TaskHost, name: TaskName, repo?: string): Task {
  const group = friends.group(name.group);
  const task = friends.task(name);
  if (group.leaving) throw refusal("leaving");
  if (!staysLinked(group, task.project)) throw refusal("not-linked");
  if (task.barred.includes(friends.me)) throw refusal("task-barred");
  if (!isOffered(group, task, friends.me)) throw refusal("task-gone");
  if (repo && !projects.repos.includes(repo)) throw refusal("no-clone");
  return task;
}

function checkStartable(host: TaskHost, name: TaskName, repo?: string): Task {
  const { friends } = host;
  const task = checkOffered(host, name, repo);
  // A crash can come between the take and the agent's start.
  const isUnstarted = task.status === "taken" && task.taker === friends.me && !agentFor(host, name);
  if (task.status !== "open" && !isUnstarted) throw refusal("task-gone");
  if (decisionOn(friends.group(name.group), name.number)) throw refusal("task-waiting");
  return task;
}

async function untilReady({ friends }: TaskHost, id: string): Promise<void> {
  const isCatchingUp = () =>
    friends.view?.connection.state === "online" &&
    friends.view.groups.some((group) => group.id === id && group.status === "syncing");
  await friends.news.until(() => !isCatchingUp(), { ms: CATCH_UP_MS });
  if (!friends.isReady(friends.group(id))) throw refusal("group-not-ready");
}

export async function takeByHand(host: TaskHost, name: TaskName, asker: Asker): Promise<Agent> {
  const { friends } = host;
  const check = (repo?: string) => {
    const task = checkStartable(host, name, repo);
    const mode = takeMode(rulesOf(friends.choices.now, task.group), task, friends.me);
    if (task.status === "open" && mode === "off") throw refusal("take-off");
    return task;
  };
  const task = check();
  await untilReady(host, task.group);
  const plan = await planFor(host, task, await friends.cloneOf(task.project));
  const setup = await setupOf(host, await host.projects.git(plan.repo));
  const { reports } = friends.choices.now;
  const question = takeQuestion(friends.group(task.group), { ...plan, setup, reports });
  const grant = await askWhile(host, question, { asker, check: () => check(plan.repo) });
  return takeAndStart(host, plan, { asker, withSetup: grant === "take-with-setup" });
}

/** The agent starts only once the take has come back in the log, ahead of anyone else's. */
export function takeAndStart(
  host: TaskHost,
  { task, repo, prompt }: Plan,
  { asker, withSetup, isStillWanted }: {
    asker: Asker;
    withSetup?: boolean;
    isStillWanted?(): boolean;
  },
): Promise<Agent> {
  const { friends, projects } = host;
  // The relay decides how long a take lasts, and the owner may change their mind meanwhile.
  const check = () => {
    const { status, taker } = checkOffered(host, task, repo);
    if (status !== "taken" || taker !== friends.me) throw refusal("task-gone");
    if (decisionOn(friends.group(task.group), task.number)) throw refusal("task-waiting");
    if (isStillWanted && !isStillWanted()) throw refusal("take-off");
  };
  return projects.inTurn(`task ${task.group} ${task.number}`, async () => {
    await untilReady(host, task.group);
    await take(host, task, () => !isStillWanted || isStillWanted());
    try {
      return await unlessMoot(host, { asker, check }, (asker, moot) =>
        host.lifecycle.create({
          repo,
          title: task.title,
          prompt,
          asker,
          foreignCommit: task.from?.commit,
          withoutSetup: !withSetup,
          isFriends: true,
          async beforeStart(agent) {
            await link(host, agent, { ...task, withSetup });
            check();
            moot.addEventListener("abort", () => agent.starting?.abort());
          },
        }));
    } catch (error) {
      await giveBack(host, task).catch(() => {});
      throw error;
    }
  });
}

/** Resolves once the task is no longer open. A take that is not confirmed is sent no more. */
async function take(host: TaskHost, name: TaskName, isWanted: () => boolean): Promise<void> {
  const { friends } = host;
  const { group, number } = name;
  const id = await queue(friends, group, () => {
    if (!isWanted()) throw refusal("take-off");
    return checkStartable(host, name).status === "open" ? { kind: "take", task: number } : null;
  });
  if (!id) return;
  const waits = () =>
    friends.view?.groups.some(({ posts }) => posts.some((post) => post.id === id));
  await friends.news.until(() => !waits() || !isWanted(), { ms: TAKE_TIMEOUT_MS });
  // If it was on its way, it comes back in the log in a moment.
  if (waits() && (await withdraw(friends, group, id).catch(() => null))?.certain) {
    throw refusal(isWanted() ? "group-not-ready" : "take-off");
  }
  const isDecided = () => !friends.view || friends.book.find(name)?.status !== "open";
  await friends.news.until(() => isDecided() || friends.effects.has(id), { ms: CATCH_UP_MS });
  if (!isDecided() && checkOffered(host, name)) throw refusal("take-unconfirmed");
}

async function link(
  host: TaskHost,
  agent: Agent,
  { group, number, withSetup }: TaskName & { withSetup?: boolean },
): Promise<void> {
  await host.settings.keepManual(agent.id);
  if (withSetup) await allowSetup(host, agent);
  await host.friends.choices.change(({ taskAgents }) =>
    taskAgents.push({ agent: agent.id, group, number })
  );
}

/** Throws unless the owner holds the task, and nothing that decides it waits to be sent. */
export function checkHeld({ friends }: TaskHost, name: TaskName): void {
  const { taker, status } = friends.book.get(name);
  if (taker !== friends.me) throw refusal("not-your-task");
  if (status !== "taken") throw refusal("task-gone");
  if (decisionOn(friends.group(name.group), name.number)) throw refusal("task-waiting");
}

/** Its agent stays, as one of the owner's own, and reports no more. */
export async function giveBack(host: TaskHost, name: TaskName): Promise<Sent> {
  const { friends } = host;
  checkHeld(host, name);
  await friends.choices.changeGroup(name.group, (rules) => leaveToOwner(rules, name.number));
  return send(friends, name.group, () => {
    checkHeld(host, name);
    return { kind: "give-back", task: name.number };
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
