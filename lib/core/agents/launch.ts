import { discard } from "../../base/files.ts";
import { logFault } from "../../base/log.ts";
import { isOlder } from "../../base/text/version.ts";
import { withoutVariables } from "../../os/process/environment.ts";
import { versionOf } from "../../os/process/version_of.ts";
import { refusal } from "../refusals.ts";
import type { Ending } from "../store/agent_records.ts";
import type { Size } from "../terminal/types.ts";
import type { Agent } from "./agent.ts";
import type { Checkout, Installed, Launch, LaunchPlan, Restriction } from "./agent_cli.ts";
import { warnOfMode } from "./choices.ts";
import { containmentOf } from "./door.ts";
import { type AgentLogin, isStrangers } from "./from_checkout.ts";
import { leaveDraft } from "./guarded_write.ts";
import type { LifecycleHost } from "./host.ts";
import { readablePaths } from "./readable.ts";
import { Run } from "./run.ts";
import { MAIN_TERMINAL } from "./views.ts";

const VERSION_TIMEOUT_MS = 1000;

const RESTRICTED: Partial<Record<Restriction, string>> = {
  hooks:
    "turn off Pond's hooks. Pond gets no usage figures, does not follow /clear to the new conversation, and cannot keep a workflow from making a worktree of its own.",
  tools: "turn off Pond's tools, so the agent has no extra terminals, browser or screen.",
  confinement: "leave Pond no way to confine a skill, so no #skill starts in this agent.",
};

/** The CLI, and what it gets from the owner's checkout. */
export type Ready = Installed & AgentLogin & { checkout: Checkout | null; readByGit: string[] };

interface LaunchOptions {
  installed: Ready;
  repoSettings: boolean;
  size?: Size;
}

/** Starts the agent's CLI, follows its status, and clears up after it however it ends. */
export async function launch(
  host: LifecycleHost,
  agent: Agent,
  { installed, repoSettings, size }: LaunchOptions,
): Promise<void> {
  const { home, hooks, tabs } = host;
  const { cli } = agent;
  if (agent.firstPrompt) await agent.turn.announce();
  const restrictions = await cli.restrictions(installed.login.env);
  for (const effect of restrictions.flatMap((name) => RESTRICTED[name] ?? [])) {
    agent.warn(`${cli.name}'s managed settings or variables ${effect}`);
  }
  if (agent.isContained && restrictions.includes("confinement")) {
    throw refusal("contain-restricted");
  }
  const moved = installed.env();
  const containment = await containmentOf(host, agent, moved);
  // A contained agent can write its worktree, so the CLI must find no program there.
  const env = containment ? withoutVariables(installed.login.env, installed.withheld) : moved;
  const plan: LaunchPlan = {
    installed,
    restrictions,
    contained: containment !== null,
    containment,
    servers: {},
    confinement: "off",
  };
  const folder = `${home.sessions}/${crypto.randomUUID()}`;
  const removeFiles = async () => {
    await discard(folder);
    await hooks.run("runEnded", agent, plan);
  };

  let run: Run;
  let draft: string | undefined;
  let mode: Launch["mode"];
  try {
    await hooks.run("beforeLaunch", agent, plan);
    const details = { ...plan, folder, repoSettings, ...detailsOf(host, agent, installed) };
    const args = await cli.prepare(details);
    mode = details.mode;
    const [previous] = tabs.of(agent.id, MAIN_TERMINAL);
    run = new Run(cli, (osc) =>
      tabs.open({
        agent,
        kind: MAIN_TERMINAL,
        title: cli.shortName,
        file: installed.program,
        args,
        env: { ...env, ...cli.variables?.(details) },
        size: size ?? previous?.terminal.size,
        osc,
      }), details.prompt?.submit ?? false);
    if (cli.input?.startsEmpty && !details.prompt?.submit) draft = details.prompt?.text;
    if (details.prompt && agent.firstPrompt?.isOwners) run.submissions.add(details.prompt.text);
  } catch (error) {
    removeFiles();
    throw error;
  }

  if (!cli.holdsPrompts?.(restrictions)) run.tab.beforeReturn = () => agent.turn.announce();
  const { failedAtLimit } = cli;
  run.failedAtLimit = failedAtLimit && (() => {
    const { conversation: id, transcript } = agent.record;
    return failedAtLimit({ conversation: { id, transcript }, login: installed.login.env });
  });
  run.changes.listen(() => {
    if (draft && run.state.status === "idle") {
      leaveDraft(run, cli.promptToPaste(draft));
      draft = undefined;
    }
    if (run.turns > 0 && agent.record.prompt !== null) {
      agent.firstPrompt = undefined;
      agent.observe({ prompt: null });
    }
    if (run.state.status === "working" && agent.record.transcript === null) {
      agent.observe({ transcript: "" });
    }
    agent.setStatus(run.state);
    // One question can follow another with no change of status.
    host.changes.notify();
  });

  async function isOutdated(): Promise<boolean> {
    const { program, login: { env } } = installed;
    const version = await versionOf(program, { env, timeoutMs: VERSION_TIMEOUT_MS });
    return version !== null && isOlder(version, cli.oldestVersion);
  }

  async function clearUp(): Promise<Ending> {
    const { code, signal } = await run.tab.terminal.exited;
    const extras = tabs.of(agent.id, "extra").map((tab) => tabs.close(tab));
    await Promise.all([removeFiles(), tabs.end(run.tab), ...extras]);
    if (agent.live?.stopping) return agent.live.stopping;
    if (code === 0 && signal === 0) return "exited";
    return signal === 0 && run.turns === 0 && await isOutdated() ? "outdated" : "crashed";
  }

  const ended = clearUp().catch((error) => {
    logFault("clearing up after an agent", error);
    return "crashed" as const;
  }).then((ending) => agent.end(ending));
  agent.live = { run, plan, mode, folder, ended };
  agent.setStatus(run.state);
  host.changes.notify();
}

/** Gives the agent a new conversation if its last one cannot be resumed. */
function detailsOf(
  { clis, home, install, settings }: LifecycleHost,
  agent: Agent,
  { login, checkout, readByGit }: Ready,
): Omit<Launch, keyof LaunchPlan | "folder" | "repoSettings"> {
  const { conversation: id, transcript } = agent.record;
  const resume = agent.cli.findConversation({ id, transcript }, login.env);
  if (!resume && transcript !== null) {
    agent.warn(
      `The agent's earlier conversation was not found, so it starts a new one. ${agent.cli.name} deletes old conversations by itself. The agent's files are as it left them.`,
    );
  }
  if (!resume) agent.save({ conversation: crypto.randomUUID(), transcript: null });
  // A prompt that comes from the database waits in the input box for the owner's Return.
  const text = agent.firstPrompt?.text ?? (resume ? null : agent.record.prompt);
  const isKeptManual = settings.isKeptManual(agent.id);
  warnOfMode({ settings }, agent);
  return {
    pond: `${install.bin}/pond`,
    pondHome: home.root,
    worktree: agent.worktree,
    workingFolder: agent.workingFolder,
    mode: agent.mode,
    model: agent.record.model,
    effort: agent.record.effort,
    isKeptManual,
    isStrangers: isStrangers({ settings }, agent),
    checkout,
    readable: (wanted) =>
      readablePaths({ clis, home }, { worktree: agent.worktree, login: login.env }, [
        ...checkout ? [checkout.top] : [],
        ...readByGit,
        ...wanted,
      ]),
    warn: (text) => agent.warn(text),
    conversation: { id: agent.record.conversation, resume },
    prompt: text ? { text, submit: text === agent.firstPrompt?.text } : undefined,
  };
}
