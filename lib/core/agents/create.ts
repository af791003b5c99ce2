import { existsSync } from "node:fs";
import { basename } from "node:path";
import { uncommittedFiles } from "../git/diff.ts";
import type { Git } from "../git/git.ts";
import { defaultBranch, localBranches } from "../git/repository.ts";
import { createBranch, openWorktree, removeWorktree } from "../git/worktree.ts";
import { refusal } from "../refusals.ts";
import type { Asker } from "../sheets/sheets.ts";
import type { Size } from "../terminal/types.ts";
import { freePortBlock } from "../worktrees/port_blocks.ts";
import { type Source, type StartingPoint, startingPointOf } from "../worktrees/sources.ts";
import type { Agent } from "./agent.ts";
import { askAboutPrograms } from "./allow_programs.ts";
import type { LifecycleHost } from "./host.ts";
import { freeName, slugOf, titleFrom } from "./names.ts";
import { readyToStart, startAgent } from "./start.ts";
import { withNothingRunning } from "./stop.ts";

export interface Creation extends Source {
  repo: string;
  title?: string;
  base?: string;
  prompt?: string;
  size?: Size;
  repoSettings?: boolean;
  asker: Asker;
  /** Starts it on someone else's code, which must have been fetched. */
  foreignCommit?: string;
  isOwnersPrompt?: boolean;
  beforeStart?(agent: Agent): Promise<void>;
}

/** Makes a branch and its worktree, and starts its CLI there. A failure leaves nothing. */
export async function createAgent(
  host: LifecycleHost,
  request: Creation,
): Promise<Agent> {
  const { projects, agents } = host;
  const { git, folder: repo } = await projects.describe(request.repo);
  const project = await askAboutPrograms(host, git, request.asker);
  const adopt = request.adopt && projects.expandHome(request.adopt);
  const defaultBase = await defaultBranch(project);
  const [from] = await Promise.all([
    startingPointOf(project, defaultBase, { ...request, adopt }),
    readyToStart(host),
  ]);
  const prompt = request.prompt?.trim() ? request.prompt : undefined;
  const title = request.title ?? titleFrom(from.title ?? prompt);
  const agent = await agents.registering.run(() =>
    register(host, { project, repo, from, title, prompt })
  );
  if (prompt) agent.firstPrompt = { text: prompt, isOwners: request.isOwnersPrompt ?? false };
  if (from.isForeign) {
    agent.warn(
      "This code is someone else's, so setup was left out. Run it once you have read the changes.",
    );
  }

  const wasListed = projects.repos.includes(repo);
  try {
    projects.add(repo);
    await request.beforeStart?.(agent);
    await startAgent(host, agent, { ...request, made: { project, defaultBase } });
    return agent;
  } catch (error) {
    await withNothingRunning(host, agent, () => undo(host, { agent, project, from }));
    if (!wasListed && !agents.all.some(({ record }) => record.repo === repo)) projects.remove(repo);
    throw error;
  }
}

/** The record comes before the worktree, so that a crash leaves an agent that can be resumed. */
async function register(
  { home, agents }: LifecycleHost,
  { project, repo, from, title, prompt }: {
    project: Git;
    repo: string;
    from: StartingPoint;
    title: string;
    prompt?: string;
  },
): Promise<Agent> {
  const group = slugOf(basename(repo), "project");
  const branches = await localBranches(project);
  if (agents.all.some(({ worktree }) => worktree === from.adopted)) {
    throw refusal("not-adoptable");
  }
  const folders = new Set(agents.all.map(({ record }) => record.folder));
  const isTaken = (name: string) =>
    folders.has(`${group}/${name}`) || existsSync(`${home.worktrees}/${group}/${name}`);
  const free = freeName(slugOf(title, "agent"), { branches, isTaken });
  const branch = from.branch?.name ?? free.branch;
  const port = freePortBlock(new Set(agents.all.map(({ record }) => record.port)));

  // The branch comes before the record, which would be of no use without it.
  if (!from.branch || from.branch.tracks) await createBranch(project, branch, from.commit);
  if (from.branch?.tracks) {
    await project.ask([
      "branch",
      `--set-upstream-to=refs/remotes/${from.branch.tracks}/${branch}`,
      branch,
    ]);
  }
  const agent = await Promise.try(() =>
    agents.add({
      title,
      repo,
      folder: `${group}/${free.name}`,
      adopted: from.adopted ?? null,
      branch,
      madeBranch: from.branch ? null : branch,
      base: from.base,
      prompt: prompt ?? null,
      port,
      setupDue: from.adopted || from.isForeign ? 0 : 1,
      isForeign: from.isForeign ? 1 : 0,
    })
  ).catch(async (error) => {
    if (!from.branch || from.branch.tracks) {
      await project.ask(["update-ref", "-d", `refs/heads/${branch}`, from.commit]);
    }
    throw error;
  });
  agent.setStatus({ status: "starting", reason: null });
  return agent;
}

/** An agent stays, stopped, if anything was changed in its worktree while a sheet was open. */
async function undo(
  { home, agents, projects }: LifecycleHost,
  { agent, project, from }: { agent: Agent; project: Git; from: StartingPoint },
): Promise<void> {
  if (!from.adopted) {
    const git = await openWorktree(project, agent.worktree).catch(() => null);
    if (git && existsSync(`${(await git.folders()).own}/index`)) {
      const isUntouched = await git.text(["rev-parse", "HEAD"]) === from.commit &&
        (await uncommittedFiles(git, home.scratch)).length === 0;
      if (!isUntouched) return;
    }
    await projects.inTurn(agent.record.repo, () => removeWorktree(project, agent.worktree));
  }
  if (!from.branch || from.branch.tracks) {
    await project.ask(["update-ref", "-d", `refs/heads/${agent.record.branch}`, from.commit]);
  }
  agents.remove(agent);
}
