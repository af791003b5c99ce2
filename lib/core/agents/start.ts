import { type Claude, findClaude } from "../../clis/claude/find.ts";
import type { Git } from "../git/git.ts";
import { type Base, commitOf, defaultBranch } from "../git/repository.ts";
import { failureOf } from "../../protocol/connection.ts";
import { MAX_RUNNING_AGENTS } from "../../base/limits.ts";
import { Refusal } from "../refusals.ts";
import type { Asker } from "../sheets/sheets.ts";
import { reopenSkill } from "../../features/skills/use.ts";
import type { Size } from "../terminal/terminal.ts";
import { openCommand } from "./project_commands.ts";
import { copyIncludedFiles } from "../worktrees/included_files.ts";
import { readyWorktree } from "./ready_worktree.ts";
import type { Agent } from "./agent.ts";
import { launchClaude } from "./launch.ts";
import type { Parts } from "./parts.ts";
import { mayUseRepoSettings } from "./repo_settings.ts";
import type { Tab } from "./tab.ts";

interface StartOptions {
  asker: Asker;
  size?: Size;
  repoSettings?: boolean;
  /** Runs or skips the setup command, whether or not it is due. */
  setup?: boolean;
  /** Git in the project and its default branch, from the request that has just made the agent. */
  made?: { project: Git; usual: Base };
}

/** Throws if no agent could start now. */
export async function readyToStart({ agents, settings, loginShell }: Parts): Promise<Claude> {
  if (agents.all.filter(({ isActive }) => isActive).length > MAX_RUNNING_AGENTS) {
    throw new Refusal("too-many-agents");
  }
  await settings.ready;
  return findClaude(loginShell, settings.claudePath);
}

/**
 * Readies the agent's worktree and starts Claude Code in it. Resolves true once Claude Code or the
 * setup before it runs, and false if the agent was running or starting already.
 */
export function startAgent(parts: Parts, agent: Agent, options: StartOptions): Promise<boolean> {
  if (agent.starting) return Promise.resolve(false);
  const { signal } = agent.starting = new AbortController();
  const asker = { ...options.asker, signal: AbortSignal.any([options.asker.signal, signal]) };
  const begun = Promise.withResolvers<boolean>();
  let hasAnswered = false;

  agent.lifecycle.run(async () => {
    if (agent.live && !agent.live.run.tab.terminal.running) await agent.live.ended;
    if (agent.live) return false;
    if (!parts.agents.has(agent)) throw new Refusal("no-such-agent");
    if (agent.status === "archived") throw new Refusal("archived");
    const ending = agent.record.ending ?? "stopped";
    agent.stand({ status: "starting", reason: null });
    try {
      const [claude, repoSettings] = await prepare(parts, agent, { ...options, asker });
      signal.throwIfAborted();
      const command = agent.record.setupDue && parts.settings.commands(agent.record.repo).setup;
      if (command) {
        const { env } = claude.login;
        const tab = openCommand(parts, agent, { kind: "setup", command, env, size: options.size });
        agent.stand({ status: "starting", reason: "The setup command is running." });
        hasAnswered = true;
        begun.resolve(true);
        if (!await succeeds(parts, tab, signal)) {
          agent.end("setup-failed");
          return true;
        }
        agent.save({ setupAt: parts.clock.now() });
      }
      agent.save({ setupDue: 0 });
      const skill = await reopenSkill(parts, agent, claude);
      launchClaude(parts, agent, { claude, repoSettings, skill, size: options.size });
      return true;
    } catch (error) {
      agent.end(signal.aborted ? "stopped" : ending);
      throw signal.aborted ? new Refusal("start-cancelled") : error;
    }
  }).finally(() => agent.starting = null).then(begun.resolve, (error) => {
    if (hasAnswered && !signal.aborted) {
      parts.feed.add(agent.id, "status", failureOf(error).message);
    }
    begun.reject(error);
  });
  return begun.promise;
}

/** Each step can be repeated, so a start that was cut short anywhere is finished by the next. */
async function prepare(
  parts: Parts,
  agent: Agent,
  options: StartOptions,
): Promise<[Claude, boolean]> {
  const { projects } = parts;
  const { setup, repoSettings, made } = options;
  const [claude, project] = await Promise.all([
    readyToStart(parts),
    made?.project ?? projects.of(agent),
  ]);
  const [worktree, usual] = await Promise.all([
    readyWorktree(parts, agent, project),
    made?.usual ?? defaultBranch(project),
  ]);
  if (setup) agent.save({ setupDue: 1, isForeign: 0 });
  if (agent.record.setupDue && !agent.record.adopted) {
    await copyIncludedFiles(parts, agent, { project, worktree });
  }
  if (setup === false) agent.save({ setupDue: 0 });

  if (repoSettings !== undefined) agent.save({ repoSettings: repoSettings ? 1 : 0 });
  if (!agent.record.repoSettings) return [claude, false];
  // Only a worktree that this very request made is known to hold nothing but its commit.
  if (made && !agent.record.adopted && await commitOf(worktree, "HEAD") === usual.commit) {
    return [claude, true];
  }
  return [
    claude,
    await mayUseRepoSettings(parts, { agent, project, worktree, usual, asker: options.asker }),
  ];
}

async function succeeds({ tabs }: Parts, tab: Tab, cancelled: AbortSignal): Promise<boolean> {
  let ended: Promise<void> | undefined;
  const end = () => ended = tabs.end(tab);
  cancelled.addEventListener("abort", end);
  const { code, signal } = await tab.terminal.exited;
  cancelled.removeEventListener("abort", end);
  await ended;
  cancelled.throwIfAborted();
  return code === 0 && signal === 0;
}
