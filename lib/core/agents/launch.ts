import { logFault } from "../../base/log.ts";
import { isOlder } from "../../base/text/version.ts";
import { versionOf } from "../../os/process/version_of.ts";
import type { Ending } from "../store/agent_records.ts";
import type { Size } from "../terminal/types.ts";
import type { Agent } from "./agent.ts";
import type { Installed, Launch, LaunchPlan } from "./agent_cli.ts";
import type { LifecycleHost } from "./host.ts";
import { Run } from "./run.ts";
import { MAIN_TERMINAL } from "./views.ts";

const VERSION_TIMEOUT_MS = 1000;

interface LaunchOptions {
  installed: Installed;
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
  const plan: LaunchPlan = { installed, servers: {}, wantsUsage: false, confinement: "off" };
  const folder = `${home.sessions}/${crypto.randomUUID()}`;
  const removeFiles = async () => {
    await Deno.remove(folder, { recursive: true }).catch(() => {});
    await hooks.run("runEnded", agent, plan);
  };

  let run: Run;
  try {
    await hooks.run("beforeLaunch", agent, plan);
    const details = { ...plan, folder, repoSettings, ...detailsOf(host, agent, installed) };
    const args = cli.prepare(details);
    const [previous] = tabs.of(agent.id, MAIN_TERMINAL);
    run = new Run(cli, (osc) =>
      tabs.open({
        agent,
        kind: MAIN_TERMINAL,
        title: cli.shortName,
        file: installed.program,
        args,
        env: installed.login.env,
        size: size ?? previous?.terminal.size,
        osc,
      }), details.prompt?.submit ?? false);
    if (details.prompt && agent.firstPrompt?.isOwners) run.submissions.add(details.prompt.text);
  } catch (error) {
    removeFiles();
    throw error;
  }

  run.changes.listen(() => {
    if (run.turns > 0 && agent.record.prompt !== null) {
      agent.firstPrompt = undefined;
      agent.observe({ prompt: null });
    }
    agent.setStatus(run.state);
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
  agent.live = { run, plan, folder, ended };
  agent.setStatus(run.state);
  host.changes.notify();
}

/** Gives the agent a new conversation if its last one cannot be resumed. */
function detailsOf(
  { home, install, settings }: LifecycleHost,
  agent: Agent,
  { login }: Installed,
): Omit<Launch, keyof LaunchPlan | "folder" | "repoSettings"> {
  const resume = agent.cli.canResume(agent.record.conversation, login.env);
  if (!resume) agent.save({ conversation: crypto.randomUUID() });
  // A prompt that comes from the database waits in the input box for the owner's Return.
  const text = resume ? null : agent.firstPrompt?.text ?? agent.record.prompt;
  const isKeptManual = settings.isKeptManual(agent.id);
  return {
    pond: `${install.bin}/pond`,
    pondHome: home.root,
    mode: isKeptManual ? "manual" : settings.permissionMode(agent.record.repo),
    isKeptManual,
    conversation: { id: agent.record.conversation, resume },
    prompt: text ? { text, submit: text === agent.firstPrompt?.text } : undefined,
  };
}
