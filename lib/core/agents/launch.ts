import { type Claude, isOutdated } from "../../clis/claude/find.ts";
import {
  claudeArguments,
  hasConversation,
  type Launch,
  writeSessionFiles,
} from "../../clis/claude/launch.ts";
import { ClaudeRun } from "./run.ts";
import { hasOwnStatusLine } from "../../clis/claude/usage.ts";
import { logFault } from "../../base/log.ts";
import { closeSandbox } from "../../features/skills/sandbox.ts";
import { skillOf } from "../../features/skills/use.ts";
import type { Ending } from "../store/agent_records.ts";
import type { Size } from "../terminal/terminal.ts";
import type { Agent, SkillUse } from "./agent.ts";
import type { Parts } from "./parts.ts";

/** Starts Claude Code, follows its status, and clears up after it however it ends. */
export function launchClaude(
  parts: Parts,
  agent: Agent,
  { claude, repoSettings, skill, size }: {
    claude: Claude;
    repoSettings: boolean;
    skill: SkillUse | null;
    size?: Size;
  },
): void {
  const { home, install, settings, tabs } = parts;
  const { env } = claude.login;
  const resume = hasConversation(agent.record.conversation, env);
  if (!resume) agent.save({ conversation: crypto.randomUUID() });
  // A prompt that comes from the database waits in the input box for the owner's Return.
  const text = resume ? null : agent.firstPrompt?.text ?? agent.record.prompt;
  const isManual = settings.isKeptManual(agent.id);
  const launch: Launch = {
    folder: `${home.sessions}/${crypto.randomUUID()}`,
    pond: `${install.bin}/pond`,
    pondHome: home.root,
    mode: isManual ? "manual" : settings.permissionMode(agent.record.repo),
    reportsUsage: parts.watchesUsage() && (isManual || !hasOwnStatusLine(env)),
    login: env,
    sandbox: skill?.sandbox ?? (skillOf(parts, agent) === null ? "off" : "blocked"),
    computerUse: settings.computerUse,
    repoSettings,
    conversation: { id: agent.record.conversation, resume },
    prompt: text ? { text, submit: text === agent.firstPrompt?.text } : undefined,
  };
  const removeFiles = async (skill?: SkillUse | null) => {
    await Deno.remove(launch.folder, { recursive: true }).catch(() => {});
    if (skill) await closeSandbox(skill.sandbox);
  };
  const [previous] = tabs.of(agent.id, "claude");

  let run: ClaudeRun;
  try {
    writeSessionFiles(launch);
    run = new ClaudeRun((osc) =>
      tabs.open({
        agent,
        kind: "claude",
        title: "Claude",
        file: claude.program,
        args: claudeArguments(launch),
        env,
        size: size ?? previous?.terminal.size,
        osc,
      }), launch.prompt?.submit ?? false);
  } catch (error) {
    removeFiles(skill);
    throw error;
  }
  if (text && agent.firstPrompt?.isOwners) run.submissions.add(text);

  run.changes.listen(() => {
    if (run.turns > 0 && agent.record.prompt !== null) {
      agent.firstPrompt = undefined;
      agent.save({ prompt: null });
    }
    agent.stand(run.standing);
  });

  async function clearUp(): Promise<Ending> {
    const { code, signal } = await run.tab.terminal.exited;
    const extras = tabs.of(agent.id, "extra").map((tab) => tabs.close(tab));
    await Promise.all([removeFiles(agent.live?.skill), tabs.end(run.tab), ...extras]);
    if (agent.live?.stopping) return agent.live.stopping;
    if (code === 0 && signal === 0) return "exited";
    return signal === 0 && run.turns === 0 && await isOutdated(claude) ? "outdated" : "crashed";
  }

  const ended = clearUp().catch((error) => {
    logFault("clearing up after an agent", error);
    return "crashed" as const;
  }).then((ending) => agent.end(ending));
  agent.live = { run, claude, folder: launch.folder, skill, ended };
  agent.stand(run.standing);
  parts.changes.notify();
}
