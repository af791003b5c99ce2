import { existsSync } from "node:fs";
import { basename } from "node:path";
import { uncommittedFiles } from "../git/diff.ts";
import type { Git } from "../git/git.ts";
import { defaultBranch, localBranches } from "../git/repository.ts";
import { createBranch, openWorktree, removeWorktree } from "../git/worktree.ts";
import type { Args } from "../../apps/daemon/api.ts";
import { Refusal } from "../refusals.ts";
import type { Asker } from "../sheets/sheets.ts";
import { freePortBlock } from "../worktrees/port_blocks.ts";
import { type Origin, originOf } from "../worktrees/sources.ts";
import type { Agent } from "./agent.ts";
import { freeName, slugOf, titleFrom } from "./names.ts";
import type { Parts } from "./parts.ts";
import { readyToStart, startAgent } from "./start.ts";
import { withNothingRunning } from "./stop.ts";

interface Creation extends Args<"agent.new"> {
  asker: Asker;
  /** Starts it on someone else's code, which must have been fetched. */
  foreignCommit?: string;
  isOwnersPrompt?: boolean;
  beforeStart?(agent: Agent): Promise<void>;
}

/** Makes a branch and its worktree, and starts Claude Code there. A failure leaves nothing. */
export async function createAgent(
  parts: Parts,
  request: Creation,
): Promise<Agent> {
  const { projects, agents } = parts;
  const project = await projects.open(request.repo);
  const repo = project.folder;
  const adopt = request.adopt && projects.expandHome(request.adopt);
  const usual = await defaultBranch(project);
  const [origin] = await Promise.all([
    originOf(project, usual, { ...request, adopt }),
    readyToStart(parts),
  ]);
  const prompt = request.prompt?.trim() ? request.prompt : undefined;
  const title = request.title ?? titleFrom(origin.title ?? prompt);
  const agent = await agents.registering.run(() =>
    register(parts, { project, origin, title, prompt })
  );
  if (prompt) agent.firstPrompt = { text: prompt, isOwners: request.isOwnersPrompt ?? false };
  if (origin.isForeign) {
    parts.feed.add(
      agent.id,
      "status",
      "This code is someone else's, so setup was left out. Run it once you have read the changes.",
    );
  }

  const wasListed = projects.repos.includes(repo);
  try {
    projects.add(repo);
    await request.beforeStart?.(agent);
    await startAgent(parts, agent, { ...request, made: { project, usual } });
    return agent;
  } catch (error) {
    await withNothingRunning(parts, agent, () => undo(parts, { agent, project, origin }));
    if (!wasListed && !agents.all.some(({ record }) => record.repo === repo)) projects.remove(repo);
    throw error;
  }
}

/** The record comes before the worktree, so that a crash leaves an agent that can be resumed. */
async function register(
  { home, agents }: Parts,
  { project, origin, title, prompt }: {
    project: Git;
    origin: Origin;
    title: string;
    prompt?: string;
  },
): Promise<Agent> {
  const group = slugOf(basename(project.folder), "project");
  const branches = await localBranches(project);
  if (agents.all.some(({ worktree }) => worktree === origin.adopted)) {
    throw new Refusal("not-adoptable");
  }
  const folders = new Set(agents.all.map(({ record }) => record.folder));
  const isTaken = (name: string) =>
    folders.has(`${group}/${name}`) || existsSync(`${home.worktrees}/${group}/${name}`);
  const free = freeName(slugOf(title, "agent"), { branches, isTaken });
  const branch = origin.branch?.name ?? free.branch;
  const port = freePortBlock(new Set(agents.all.map(({ record }) => record.port)));

  // The branch comes before the record, which would be of no use without it.
  if (!origin.branch || origin.branch.tracks) await createBranch(project, branch, origin.commit);
  if (origin.branch?.tracks) {
    await project.ask([
      "branch",
      `--set-upstream-to=refs/remotes/${origin.branch.tracks}/${branch}`,
      branch,
    ]);
  }
  const agent = agents.add({
    title,
    repo: project.folder,
    folder: `${group}/${free.name}`,
    adopted: origin.adopted ?? null,
    branch,
    madeBranch: origin.branch ? null : branch,
    base: origin.base,
    prompt: prompt ?? null,
    port,
    setupDue: origin.adopted || origin.isForeign ? 0 : 1,
    isForeign: origin.isForeign ? 1 : 0,
  });
  agent.stand({ status: "starting", reason: null });
  return agent;
}

/** An agent stays, stopped, if anything was changed in its worktree while a sheet was open. */
async function undo(
  { home, agents, projects }: Parts,
  { agent, project, origin }: { agent: Agent; project: Git; origin: Origin },
): Promise<void> {
  if (!origin.adopted) {
    const git = await openWorktree(project, agent.worktree).catch(() => null);
    if (git && existsSync(`${(await git.folders()).own}/index`)) {
      const isUntouched = await git.text(["rev-parse", "HEAD"]) === origin.commit &&
        (await uncommittedFiles(git, home.scratch)).length === 0;
      if (!isUntouched) return;
    }
    await projects.inTurn(project.folder, () => removeWorktree(project, agent.worktree));
  }
  if (!origin.branch || origin.branch.tracks) {
    await project.ask(["update-ref", "-d", `refs/heads/${agent.record.branch}`, origin.commit]);
  }
  agents.remove(agent);
}
