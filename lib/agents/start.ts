import { type Claude, findClaude } from "../claude/find.ts";
import { attachWorktree, fillWorktree } from "../git/worktree.ts";
import { MAX_RUNNING_AGENTS } from "../limits.ts";
import { Refusal } from "../refusals.ts";
import type { Asker } from "../sheets/sheets.ts";
import type { Size } from "../terminal/terminal.ts";
import type { Agent } from "./agent.ts";
import { launchClaude } from "./launch.ts";
import type { Parts } from "./parts.ts";
import { mayUseRepoSettings } from "./repo_settings.ts";

export interface StartOptions {
  asker: Asker;
  size?: Size;
  repoSettings?: boolean;
}

/** Throws if no agent could start now. */
export async function readyToStart({ agents, settings, loginShell }: Parts): Promise<Claude> {
  if (agents.all.filter(({ isActive }) => isActive).length >= MAX_RUNNING_AGENTS) {
    throw new Refusal("too-many-agents");
  }
  await settings.ready;
  return findClaude(loginShell, settings.claudePath);
}

/**
 * Starts Claude Code in the agent's worktree, which is made first if it is missing. Returns false
 * if the agent was running already.
 */
export function startAgent(parts: Parts, agent: Agent, options: StartOptions): Promise<boolean> {
  return agent.lifecycle.run(async () => {
    if (agent.live && !agent.live.run.tab.terminal.running) await agent.live.ended;
    if (agent.live) return false;
    const { signal } = agent.starting = new AbortController();
    const ending = agent.record.ending ?? "stopped";
    agent.stand({ status: "starting", reason: null });
    try {
      const { repo, branch } = agent.record;
      const [claude, project] = await Promise.all([readyToStart(parts), parts.projects.git(repo)]);
      const path = agent.worktree;
      await parts.projects.inTurn(repo, () => attachWorktree(project, { path, branch }));
      const worktree = await fillWorktree(project, path);
      const asker = { ...options.asker, signal: AbortSignal.any([options.asker.signal, signal]) };
      const repoSettings = options.repoSettings !== false &&
        await mayUseRepoSettings(parts, { agent, project, worktree, asker });
      signal.throwIfAborted();
      launchClaude(parts, agent, { claude, repoSettings, size: options.size });
      return true;
    } catch (error) {
      agent.end(ending);
      throw signal.aborted ? new Refusal("start-cancelled") : error;
    } finally {
      agent.starting = null;
    }
  });
}
