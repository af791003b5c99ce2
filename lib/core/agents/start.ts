import { MAX_RUNNING_AGENTS } from "../../base/limits.ts";
import { failureOf } from "../../protocol/answer.ts";
import type { Git } from "../git/git.ts";
import { type Base, commitOf, defaultBranch } from "../git/repository.ts";
import { refusal } from "../refusals.ts";
import type { Asker } from "../sheets/sheets.ts";
import type { Size } from "../terminal/terminal.ts";
import { copyIncludedFiles } from "../worktrees/included_files.ts";
import type { Agent } from "./agent.ts";
import type { AgentCli, Installed } from "./agent_cli.ts";
import { startsContained } from "./choices.ts";
import { type Attachment, placeAttachments } from "./attachments.ts";
import { warnOfCutOff } from "./cut_off.ts";
import { findCli } from "./find_cli.ts";
import { containmentOf } from "./door.ts";
import { fromCheckout } from "./from_checkout.ts";
import type { LifecycleHost } from "./host.ts";
import { launch, type Ready } from "./launch.ts";
import { openCommand } from "./project_commands.ts";
import { readByGit } from "./readable.ts";
import { readySubfolder, readyWorktree } from "./ready_worktree.ts";
import { mayRunAtStart } from "./repo_settings.ts";
import type { Tab } from "./tab.ts";

const SETUP_HIDDEN =
  "Pond could not read its sealed settings, so no setup command ran. If the project has one, stop and resume the agent once the keyring is back.";

export interface StartOptions {
  asker: Asker;
  size?: Size;
  repoSettings?: boolean;
  /** Runs or skips the setup command, whether or not it is due. */
  setup?: boolean;
  /** The attachments that its first prompt names. */
  files?: Attachment[];
  /** For the first start, whose warnings began before it. */
  keepsWarnings?: true;
  /** Git in the project and its default branch, from the request that has just made the agent. */
  made?: { project: Git; defaultBase: Base };
}

/** Throws if no agent of this CLI could start now. */
export async function readyToStart(
  { agents, settings, loginShell }: LifecycleHost,
  cli: AgentCli,
): Promise<Installed> {
  if (agents.all.filter(({ isActive }) => isActive).length > MAX_RUNNING_AGENTS) {
    throw refusal("too-many-agents");
  }
  await settings.ready;
  return findCli(cli, loginShell, settings.cliPath(cli.id));
}

/** Those that would be found now. */
export async function installedClis(
  { clis, settings, loginShell }: Pick<LifecycleHost, "clis" | "settings" | "loginShell">,
): Promise<AgentCli[]> {
  await settings.ready;
  const found = await Promise.allSettled(
    clis.all.map((cli) => findCli(cli, loginShell, settings.cliPath(cli.id))),
  );
  return clis.all.filter((_, index) => found[index].status === "fulfilled");
}

/**
 * Readies the agent's worktree and starts its CLI in it. Resolves true once the CLI or the
 * setup before it runs, and false if the agent was running or starting already.
 */
export function startAgent(
  host: LifecycleHost,
  agent: Agent,
  options: StartOptions,
): Promise<boolean> {
  if (agent.starting) return Promise.resolve(false);
  agent.starting = Object.assign(new AbortController(), { askedBy: options.asker.key });
  const { signal } = agent.starting;
  const asker = { ...options.asker, signal: AbortSignal.any([options.asker.signal, signal]) };
  const begun = Promise.withResolvers<boolean>();
  let hasAnswered = false;

  agent.lifecycle.run(async () => {
    if (agent.live && !agent.live.run.tab.terminal.running) await agent.live.ended;
    if (agent.live) return false;
    if (!host.agents.has(agent)) throw refusal("no-such-agent");
    if (agent.status === "archived") throw refusal("archived");
    if (!options.keepsWarnings) agent.clearWarnings();
    warnOfCutOff(host, agent);
    const ending = agent.record.ending ?? "stopped";
    agent.setStatus({ status: "starting", reason: null });
    try {
      agent.startedContained = await startsContained(host, agent);
      if (!agent.startedContained) await host.hooks.run("uncontain", agent);
      let [installed, repoSettings] = await prepare(host, agent, { ...options, asker });
      signal.throwIfAborted();
      const command = agent.record.setupDue && host.settings.commands(agent.record.repo).setup;
      if (command) {
        const { size } = options;
        const env = installed.env();
        const containment = await containmentOf(host, agent, env);
        const afterwards = await host.hooks.run("beforeSetup", agent, { command, signal });
        let hasSucceeded: boolean;
        try {
          const setup = { env, isNew: Boolean(options.made) };
          const added = await host.hooks.run("setupVariables", agent, setup);
          signal.throwIfAborted();
          const tab = openCommand(host, agent, {
            kind: "setup",
            command,
            containment,
            env: Object.assign({}, env, ...added),
            size,
          });
          agent.setStatus({ status: "starting", reason: "The setup command is running." });
          hasAnswered = true;
          begun.resolve(true);
          hasSucceeded = await succeeds(host, tab, signal);
        } finally {
          await host.hooks.run("setupEnded", agent);
        }
        if (!hasSucceeded) {
          agent.end("setup-failed");
          return true;
        }
        for (const then of afterwards) await then();
        if (containment && repoSettings) {
          agent.save({ setupDue: 0 });
          // Whoever asked for the start has had their answer, and may have gone.
          repoSettings = await mayLoadAfterSetup(host, agent, { key: asker.key, signal });
        }
        signal.throwIfAborted();
      }
      if (command || !host.settings.isHidden) agent.save({ setupDue: 0 });
      else if (agent.record.setupDue) agent.warn(SETUP_HIDDEN);
      await launch(host, agent, { installed, repoSettings, size: options.size });
      return true;
    } catch (error) {
      agent.end(signal.aborted ? "stopped" : ending);
      throw signal.aborted ? refusal("start-cancelled") : error;
    }
  }).finally(() => agent.starting = null).then(begun.resolve, (error) => {
    if (hasAnswered && !signal.aborted) {
      host.feed.add(agent.id, "status", failureOf(error).message);
    }
    begun.reject(error);
  });
  return begun.promise;
}

/** Each step can be repeated, so a start that was cut short anywhere is finished by the next. */
async function prepare(
  host: LifecycleHost,
  agent: Agent,
  options: StartOptions,
): Promise<[Ready, boolean]> {
  const { projects } = host;
  const { setup, repoSettings, made } = options;
  const [found, project] = await Promise.all([
    readyToStart(host, agent.cli),
    made?.project ?? projects.of(agent),
  ]);
  const [worktree, defaultBase] = await Promise.all([
    readyWorktree(host, agent, { project, asker: options.asker, isStarting: true }),
    made?.defaultBase ?? defaultBranch(project, { isOwners: true }),
  ]);
  await readySubfolder(agent);
  await placeAttachments(agent.workingFolder, options.files ?? []);
  if (setup || agent.record.setupDue) {
    const answers = await host.hooks.run("maySetUp", agent, { project, asker: options.asker });
    if (answers.includes(false)) agent.save({ setupDue: 0, isForeign: 1 });
    else if (setup) agent.save({ setupDue: 1, isForeign: 0 });
  }
  if (agent.record.setupDue && !agent.record.adopted) {
    await copyIncludedFiles(project, worktree, {
      note: (text) => agent.warn(text),
    });
  }
  if (setup === false) agent.save({ setupDue: 0 });
  const installed = {
    ...found,
    ...await fromCheckout(host, agent, { project, worktree }),
    readByGit: await readByGit(project, found.login.env),
  };

  if (repoSettings !== undefined) agent.save({ repoSettings: repoSettings ? 1 : 0 });
  // Only a worktree that this very request made is known to hold nothing but its commit.
  if (made && !agent.record.adopted && await commitOf(worktree, "HEAD") === defaultBase.commit) {
    return [installed, Boolean(agent.record.repoSettings)];
  }
  const may = await mayRunAtStart(host, {
    agent,
    project,
    worktree,
    defaultBase,
    isNew: Boolean(made),
    asker: options.asker,
  });
  if (!may.setup) {
    agent.save({ setupDue: 0 });
    agent.warn(
      "Setup was left out. Once you have read the changes, choose Restart agent with setup.",
    );
  }
  return [installed, may.repoSettings];
}

/** A contained setup runs packages' scripts, which may have added a file that steers the agent. */
async function mayLoadAfterSetup(host: LifecycleHost, agent: Agent, asker: Asker) {
  const [project, worktree] = await Promise.all([
    host.projects.of(agent),
    host.projects.worktreeOf(agent),
  ]);
  const defaultBase = await defaultBranch(project, { isOwners: true });
  const start = { agent, project, worktree, defaultBase, isNew: false, asker };
  return (await mayRunAtStart(host, start)).repoSettings;
}

async function succeeds(
  { tabs }: LifecycleHost,
  tab: Tab,
  cancelled: AbortSignal,
): Promise<boolean> {
  let ended: Promise<void> | undefined;
  const end = () => ended = tabs.end(tab);
  cancelled.addEventListener("abort", end);
  const { code, signal } = await tab.terminal.exited;
  cancelled.removeEventListener("abort", end);
  await ended;
  cancelled.throwIfAborted();
  return code === 0 && signal === 0;
}
