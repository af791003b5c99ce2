/** Code to and from friends. It travels only through the user's own remote, and only with Sync on. */
import { RefName } from "../../../base/text/checked.ts";
import type { Agent } from "../../../core/agents/agent.ts";
import { withPrograms } from "../../../core/agents/allow_programs.ts";
import { arrivalByMerge } from "../../../core/agents/arrival.ts";
import type { Git } from "../../../core/git/git.ts";
import { advanceBranch } from "../../../core/git/merge.ts";
import { countCommits, listCommits } from "../../../core/git/position.ts";
import { commitOf, fetchBranch, isAncestor } from "../../../core/git/repository.ts";
import type { Asker } from "../../../core/sheets/sheets.ts";
import type { Pushed, Task, Work } from "../api.ts";
import { isRefusal, refusal } from "../refusals.ts";
import { askWhile } from "./ask_while.ts";
import { remotesByKey } from "./clones.ts";
import type { TaskHost } from "./host.ts";
import { fastForwardQuestion } from "./task_questions.ts";

async function syncedRemote({ friends }: TaskHost, project: Git, key: string): Promise<string> {
  if (!friends.choices.now.sync.includes(project.folder)) throw refusal("sync-off");
  const remote = (await remotesByKey(project)).get(key);
  if (!remote) throw refusal("no-clone");
  return remote;
}

/** Fetches a friend's branch, which must hold the commit that they named. */
export async function fetchPushed(
  host: TaskHost,
  project: Git,
  { key, branch, commit }: Pushed & { key: string },
): Promise<void> {
  const remote = await syncedRemote(host, project, key);
  await fetchBranch(project, { remote, branch }).catch((error) => {
    throw isRefusal(error, "no-such-branch") ? refusal("commit-missing") : error;
  });
  const isThere = await commitOf(project, commit) === commit &&
    await isAncestor(project, commit, `refs/remotes/${remote}/${branch}`);
  if (!isThere) throw refusal("commit-missing");
}

/** An agent's branch as the project's remote has it. The owner must have pushed it. */
export async function pushedBy(host: TaskHost, agent: Agent, key: string): Promise<Pushed> {
  const remote = await syncedRemote(host, await host.projects.git(agent.record.repo), key);
  const { git, branch, head } = await host.projects.onBranch(agent);
  if (!await isAncestor(git, head, `refs/remotes/${remote}/${branch}`)) {
    throw refusal("not-pushed");
  }
  return { branch, commit: head };
}

/** What the agent has committed for a task, and how much of that git has seen reach the remote. */
export async function workOf(
  { projects }: TaskHost,
  agent: Agent,
  { project, from }: Task,
): Promise<{ work: Work; pushed: Pushed | null }> {
  const { git, branch, head, tips } = await projects.onBranch(agent);
  const isOwn = async (commit: string) =>
    await countCommits(git, [commit], from ? [...tips, from.commit] : tips) > 0;
  if (!await isOwn(head)) return { work: "none", pushed: null };
  const remote = (await remotesByKey(git)).get(project);
  if (!remote) return { work: "unpushed", pushed: null };

  const folder = `refs/remotes/${remote}/`;
  const refs = await git.text(["for-each-ref", "--format=%(refname)", "--contains", head, folder]);
  const holders = refs.split("\n").map((ref) => ref.slice(folder.length))
    .filter((name) => name !== "HEAD" && RefName.safeParse(name).success);
  const holder = holders.includes(branch) ? branch : holders[0];
  if (holder) return { work: "pushed", pushed: { branch: holder, commit: head } };
  const commit = await commitOf(git, folder + branch);
  const isPart = commit && await isAncestor(git, commit, head) && await isOwn(commit);
  return { work: "unpushed", pushed: isPart ? { branch, commit } : null };
}

/** A running CLI reads changed settings at once, so a branch that has any is refused. */
export async function fastForward(host: TaskHost, task: Task, asker: Asker): Promise<void> {
  const { friends, agents, projects } = host;
  const { result, from, project: key } = task;
  if (!result) throw refusal("no-result");
  const repo = await friends.cloneOf(key);
  const agent = task.author === friends.me &&
    agents.all.find(({ record, status }) =>
      record.repo === repo && record.branch === from?.branch && status !== "archived"
    );
  if (!agent) throw refusal("no-fast-forward");
  await withPrograms(host, await projects.worktreeOf(agent), asker);
  await fetchPushed(host, await projects.git(repo), { key, ...result });

  const { git, branch, head } = await host.projects.onBranch(agent);
  if (!await isAncestor(git, head, result.commit)) throw refusal("no-fast-forward");
  if (head === result.commit) return;
  const incoming = [result.commit];
  const arrival = await arrivalByMerge(host, agent, {
    git,
    from: head,
    to: result.commit,
    incoming,
  });
  if (arrival.changes) throw refusal("sensitive-branch");
  const commits = await listCommits(git, result.commit, [head]);
  await askWhile(host, fastForwardQuestion(agent.record, { branch, commits, arrival }), {
    asker,
    check() {
      if (!friends.task(task).result) throw refusal("no-result");
    },
  });
  await arrival.accept(incoming);
  const now = await host.projects.onBranch(agent);
  if (now.head !== head || now.branch !== branch) throw refusal("branch-moved");
  await advanceBranch(now.git, { branch, from: head, to: result.commit });
}
