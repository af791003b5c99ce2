import * as z from "zod";
import { AGENT, command, id, OWNER_OR_SHELL, owners } from "../../../core/callers/command.ts";
import type { Sent } from "../api.ts";
import { refusal } from "../refusals.ts";
import { isUnfinished } from "../tasks/advance.ts";
import { askWhile } from "../tasks/ask_while.ts";
import { clean, cleanLine } from "../tasks/clean.ts";
import { remotesByKey } from "../tasks/clones.ts";
import type { Friends } from "../tasks/friends.ts";
import { blockedIn, decisionOn, staysLinked } from "../tasks/group.ts";
import type { TaskHost } from "../tasks/host.ts";
import { MAX_UNFINISHED_TASKS } from "../tasks/limits.ts";
import { ProjectKey, Summary, TaskBody, type TaskPost, TaskTitle } from "../tasks/posts.ts";
import { rulesOf } from "../tasks/record.ts";
import type { Reports } from "../tasks/reports.ts";
import type { Results } from "../tasks/results.ts";
import { checkNoSecret } from "../tasks/secrets.ts";
import { send } from "../tasks/sending.ts";
import * as sync from "../tasks/sync.ts";
import * as taking from "../tasks/take.ts";
import { postCard } from "../tasks/task_questions.ts";
import { taskViews } from "../tasks/views.ts";
import { aGroup, name } from "./schemas.ts";

const aTask = aGroup.extend({ number: z.int().min(1) });
const written = { title: TaskTitle, body: TaskBody };

type NewTask = Omit<TaskPost & { kind: "task" }, "kind" | "barred">;

function postTask(friends: Friends, id: string, task: NewTask): Promise<Sent> {
  return send(friends, id, (group) => {
    if (!staysLinked(group, task.project)) throw refusal("not-linked");
    const own = friends.book.of(id).filter((task) =>
      task.author === friends.me && isUnfinished(task)
    );
    const unsent = group.posts.filter(({ post }) => post.kind === "task");
    if (own.length + unsent.length >= MAX_UNFINISHED_TASKS) throw refusal("too-many-tasks");
    return { kind: "task", ...task, barred: blockedIn(group) };
  });
}

export function taskCommands(host: TaskHost, reports: Reports, results: Results) {
  const { agents, friends, projects, settings } = host;
  return {
    /** Newest first. */
    "tasks.list": command({
      wants: "list tasks",
      access: OWNER_OR_SHELL,
      args: aGroup.partial(),
      run: async ({ group }) => {
        await settings.ready;
        await friends.ready();
        results.refresh();
        const groups = group === undefined ? friends.view?.groups ?? [] : [friends.group(group)];
        return groups.flatMap(({ id }) => taskViews(host, id));
      },
    }),
    "task.read": owners("read a task", aTask, (name) => ({
      body: friends.book.body(friends.task(name)),
    })),
    /** With `fromAgent` the work starts from that agent's branch, which must be pushed. */
    "task.post": owners(
      "post a task as you",
      aGroup.extend({ project: ProjectKey, ...written, fromAgent: id.optional() }),
      async ({ group, fromAgent, ...task }) => {
        const from = fromAgent === undefined
          ? null
          : await sync.pushedBy(host, agents.get(fromAgent), task.project);
        return postTask(friends, group, { ...task, byAgent: false, from });
      },
    ),
    /** Shows the agent's prompt on a sheet, takes the task, and starts the agent if it won. */
    "task.take": owners("take a task", aTask, async (name, { asker }) => ({
      agent: (await taking.takeByHand(host, name, asker)).id,
    })),
    "task.giveBack": owners("give back a task", aTask, (name) => taking.giveBack(host, name)),
    "task.cancel": owners("cancel a task", aTask, (name) =>
      send(friends, name.group, (group) => {
        const task = friends.task(name);
        if (task.author !== friends.me) throw refusal("not-your-task");
        if (!isUnfinished(task)) throw refusal("task-gone");
        if (decisionOn(group, task.number)) throw refusal("task-waiting");
        return { kind: "cancel", task: task.number };
      })),
    "task.finish": owners(
      "finish any task",
      aTask.extend({ summary: Summary }),
      async ({ summary, ...name }) => {
        taking.checkHeld(host, name);
        const repo = taking.agentFor(host, name)?.record.repo ??
          friends.clones.get(friends.book.get(name).project);
        if (summary) await checkNoSecret(host, summary, repo);
        return send(friends, name.group, () => {
          taking.checkHeld(host, name);
          return { kind: "finish", task: name.number, summary, byAgent: false };
        });
      },
    ),
    /** Starts an agent with no prompt on the task's `result`, to review it or go on from it. */
    "task.open": owners("open a task's result", aTask, async (name, { asker }) => ({
      agent: (await taking.openResult(host, friends.task(name), asker)).id,
    })),
    /** Moves the branch that the task was posted from to its `result`, after a sheet. */
    "task.fastForward": owners(
      "bring in a task's result",
      aTask,
      (name, { asker }) => sync.fastForward(host, friends.task(name), asker),
    ),
    /** It waits on a card in the Inbox. `group` is a name. */
    "self.task.post": command({
      wants: "post a task",
      access: AGENT,
      args: z.object({ ...written, group: name.optional() }),
      run: async ({ group: name, title, body }, { caller, asker }) => {
        const agent = agents.calling(caller);
        const keys = await remotesByKey(await projects.git(agent.record.repo));
        const isAllowed = (group: string) => rulesOf(friends.choices.now, group).agentsMayPost;
        const [fit, another] = (friends.view?.groups ?? [])
          .filter((group) =>
            isAllowed(group.id) && (name ?? group.name).toLowerCase() === group.name.toLowerCase()
          )
          .flatMap((group) => {
            const project = group.projects.find(({ key }) =>
              keys.has(key) && staysLinked(group, key)
            );
            return project ? { group, project } : [];
          });
        if (!fit) throw refusal("posts-not-allowed");
        if (another) throw refusal("which-group");
        const { group, project } = fit;
        const text = { title: cleanLine(title), body: clean(body) };
        await checkNoSecret(host, `${text.title}\n${text.body}`, agent.record.repo);
        const card = postCard(agent.record, { ...text, group: group.name, project: project.name });
        await askWhile(host, card, {
          asker,
          check() {
            const stands = isAllowed(group.id) && staysLinked(friends.group(group.id), project.key);
            if (!stands) throw refusal("posts-not-allowed");
          },
        });
        const task = { ...text, project: project.key, byAgent: true, from: null };
        return postTask(friends, group.id, task);
      },
    }),
    "self.task.finish": command({
      wants: "finish its task",
      access: AGENT,
      args: z.object({ summary: Summary }),
      run: ({ summary }, { caller }) => reports.finish(agents.calling(caller), summary),
    }),
  };
}
