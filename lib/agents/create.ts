import { existsSync } from "node:fs";
import { basename } from "node:path";
import { freshBase, localBranches } from "../git/repository.ts";
import { createBranch, discardWorktree } from "../git/worktree.ts";
import type { Args } from "../ipc/protocol.ts";
import type { Asker } from "../sheets/sheets.ts";
import type { Agent } from "./agent.ts";
import { freeName, slugOf, titleFrom } from "./names.ts";
import type { Parts } from "./parts.ts";
import { readyToStart, startAgent } from "./start.ts";

/** Makes a branch and its worktree, and starts Claude Code there. A failure leaves nothing. */
export async function createAgent(
  parts: Parts,
  request: Args<"agent.new"> & { asker: Asker },
): Promise<Agent> {
  const { home, projects, agents } = parts;
  const project = await projects.open(request.repo);
  const repo = project.folder;
  const [base] = await Promise.all([freshBase(project, request.base), readyToStart(parts)]);
  const prompt = request.prompt?.trim() ? request.prompt : undefined;
  const title = request.title ?? titleFrom(prompt);
  const group = slugOf(basename(repo), "project");

  // The record comes before the worktree, so that a crash leaves an agent that can be resumed.
  const agent = await projects.inTurn(repo, async () => {
    const branches = await localBranches(project);
    const folders = new Set(agents.all.map(({ record }) => record.folder));
    const isTaken = (name: string) =>
      folders.has(`${group}/${name}`) || existsSync(`${home.worktrees}/${group}/${name}`);
    const { name, branch } = freeName(slugOf(title, "agent"), { branches, isTaken });
    const folder = `${group}/${name}`;
    const agent = agents.add({
      title,
      repo,
      folder,
      branch,
      base: base.name,
      prompt: prompt ?? null,
    });
    agent.firstPrompt = prompt;
    agent.stand({ status: "starting", reason: null });
    try {
      await createBranch(project, branch, base.commit);
    } catch (error) {
      agents.remove(agent);
      throw error;
    }
    return agent;
  });

  const wasListed = projects.repos.includes(repo);
  try {
    projects.add(repo);
    await startAgent(parts, agent, request);
    return agent;
  } catch (error) {
    const made = { path: agent.worktree, branch: agent.record.branch, commit: base.commit };
    await projects.inTurn(repo, () => discardWorktree(project, made));
    agents.remove(agent);
    if (!wasListed && !agents.all.some(({ record }) => record.repo === repo)) projects.remove(repo);
    throw error;
  }
}
