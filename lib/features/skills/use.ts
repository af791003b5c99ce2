/** A skill in one agent: from the owner's `#name` to its end, and through a resume. */
import type { Agent, SkillUse } from "../../core/agents/agent.ts";
import type { Parts } from "../../core/agents/parts.ts";
import type { Claude } from "../../clis/claude/find.ts";
import type { ActiveSkill } from "../../apps/daemon/api.ts";
import { AGENT_MARK } from "../../os/process/environment.ts";
import { Refusal } from "../../core/refusals.ts";
import type { BackEnd } from "../../core/sandbox/enter.ts";
import { probeSandbox } from "../../core/sandbox/probe.ts";
import { closeSandbox, openSandbox } from "./sandbox.ts";
import { claudeNeeds, switchSession } from "../../clis/claude/confinement.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import { injection } from "./injection.ts";
import { noSandboxQuestion, skillQuestion } from "./questions.ts";
import type { Skill } from "./skill.ts";
import { loadSkill } from "./store.ts";

/** Longer than `pond mcp` gives a server to start. */
const SERVERS_TIMEOUT_MS = 15_000;

/** Either store is enough: an agent can edit the one, and the other is gone with the keyring. */
export function skillOf({ settings }: Parts, agent: Agent): string | null {
  return settings.activeSkill(agent.id) ?? agent.record.skill;
}

export function skillView(parts: Parts, agent: Agent): ActiveSkill | null {
  const use = agent.live?.skill;
  if (use) return { name: use.info.name, state: use.sandbox.enter ? "sandboxed" : "unsandboxed" };
  const name = skillOf(parts, agent);
  return name === null ? null : { name, state: agent.live ? "blocked" : "stopped" };
}

export async function rememberSkill(
  { settings }: Parts,
  agent: Agent,
  name: string | null,
): Promise<void> {
  agent.save({ skill: name });
  await settings.setActiveSkill(agent.id, name ?? undefined);
}

async function open(
  { home }: Parts,
  agent: Agent,
  { skill, claude, backEnd }: { skill: Skill; claude: Claude; backEnd: BackEnd | null },
): Promise<SkillUse> {
  const { env } = claude.login;
  const sandbox = await openSandbox(skill, {
    home,
    project: agent.worktree,
    login: { ...env, [AGENT_MARK]: agent.id },
    backEnd,
    alsoRead: claudeNeeds(claude.program, env),
  });
  return { info: skill.info, sandbox };
}

/** For a resume. Null also if it would need the owner's word again, which leaves it blocked. */
export async function reopenSkill(
  parts: Parts,
  agent: Agent,
  claude: Claude,
): Promise<SkillUse | null> {
  const name = skillOf(parts, agent);
  const skill = name && await loadSkill(parts.home, name).catch(() => null);
  if (!skill || skill.info.hash !== parts.settings.approvedSkill(name)) return null;
  const { backEnd } = await probeSandbox(claude.login.env, parts.home.scratch);
  return backEnd && open(parts, agent, { skill, claude, backEnd }).catch(() => null);
}

/** Resolves with the skill's text for the model, which must not get it before the sandbox is on. */
export async function activateSkill(
  parts: Parts,
  agent: Agent,
  { name, asker }: { name: string; asker: Asker },
): Promise<string> {
  const { home, settings, sheets, changes, feed } = parts;
  const { live } = agent;
  if (!live) throw new Refusal("not-running");
  const skill = await loadSkill(home, name);
  const { info } = skill;
  // The hash alone is not enough: it does not cover a name that comes from the folder.
  if (live.skill?.info.name === name && live.skill.info.hash === info.hash) {
    return injection(skill, live.skill.sandbox);
  }

  const approved = settings.approvedSkill(name);
  if (approved !== info.hash) {
    await sheets.ask(
      skillQuestion(agent.record, info, { hasChanged: approved !== undefined }),
      asker,
    );
    await settings.approveSkill(name, info.hash);
  }
  const { claude } = live;
  const { backEnd } = await probeSandbox(claude.login.env, home.scratch);
  if (!backEnd) await sheets.ask(noSandboxQuestion(agent.record, info), asker);
  const use = await open(parts, agent, { skill, claude, backEnd });
  let spare: SkillUse | null = use;
  try {
    await agent.lifecycle.run(async () => {
      if (agent.live !== live || !live.run.tab.terminal.running) throw new Refusal("not-running");
      await rememberSkill(parts, agent, name);
      switchSession(live.folder, use.sandbox);
      [spare, live.skill] = [live.skill, use];
    });
  } finally {
    if (spare) await closeSandbox(spare.sandbox);
  }
  feed.add(
    agent.id,
    "grant",
    `The skill ${name} is active, ${backEnd ? "in its sandbox" : "with no sandbox"}.`,
  );
  changes.notify();
  await changes.until(() => info.servers.length === 0 || use.tools !== undefined, {
    ms: SERVERS_TIMEOUT_MS,
  });
  return injection(skill, use.sandbox);
}

/** The conversation goes on, with the skill's text still in it. */
export function endSkill(parts: Parts, agent: Agent): Promise<void> {
  return agent.lifecycle.run(async () => {
    const { live } = agent;
    await rememberSkill(parts, agent, null);
    if (!live?.run.tab.terminal.running) return;
    const use = live.skill;
    switchSession(live.folder, "off");
    live.skill = null;
    parts.changes.notify();
    if (use) await closeSandbox(use.sandbox);
  });
}
