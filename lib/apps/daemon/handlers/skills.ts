import { startAgent } from "../../../core/agents/start.ts";
import { stopAgent } from "../../../core/agents/stop.ts";
import { Refusal } from "../../../core/refusals.ts";
import { checkTool } from "../../../features/skills/check_tool.ts";
import { probeSandbox } from "../../../core/sandbox/probe.ts";
import { addSkills } from "../../../features/skills/add.ts";
import { workFolders } from "../../../features/skills/folders.ts";
import { findMention } from "../../../features/skills/names.ts";
import { copyOutput, outputIn } from "../../../features/skills/output.ts";
import { endSkillQuestion } from "../../../features/skills/questions.ts";
import { listSkills, removeSkill, skillNames } from "../../../features/skills/store.ts";
import { activateSkill, endSkill, rememberSkill, skillOf } from "../../../features/skills/use.ts";
import type { Handler } from "../context.ts";
import { self } from "./self.ts";

export const list: Handler<"skill.list"> = async ({ daemon: { home, loginShell } }) => {
  const { backEnd } = await probeSandbox((await loginShell.get()).env, home.scratch);
  return { skills: await listSkills(home), sandbox: backEnd?.name ?? null };
};

export const add: Handler<"skill.add"> = async ({ daemon: { home, loginShell } }, { source }) => {
  const { env } = await loginShell.get();
  return addSkills(home, source, { cwd: env.HOME, login: env });
};

export const remove: Handler<"skill.remove"> = async ({ daemon }, { name }) => {
  await removeSkill(daemon.home, name);
  await daemon.settings.approveSkill(name, undefined);
};

export const end: Handler<"skill.end"> = async ({ daemon, asker }, { id }) => {
  const agent = daemon.agents.get(id);
  const name = skillOf(daemon, agent);
  if (name === null) throw new Refusal("no-active-skill");
  if (await daemon.sheets.ask(endSkillQuestion(agent.record, name), asker) === "keep") {
    return endSkill(daemon, agent);
  }
  // The sandbox stays on until the process that has read the skill is gone.
  const wasActive = agent.isActive;
  await stopAgent(daemon, agent, "stopped");
  await agent.lifecycle.run(() => {
    agent.save({ conversation: crypto.randomUUID(), prompt: null });
    agent.firstPrompt = undefined;
    return rememberSkill(daemon, agent, null);
  });
  if (wasActive) await startAgent(daemon, agent, { asker });
};

export const output: Handler<"skill.output"> = ({ daemon }, { id }) =>
  outputIn(daemon.home, daemon.agents.get(id).worktree);

export const copy: Handler<"skill.copy"> = ({ daemon }, { id, name, ...file }) => {
  const agent = daemon.agents.get(id);
  agent.requireWorktree();
  const project = agent.worktree;
  const { workspace } = workFolders(daemon.home, { project, name });
  return copyOutput({ workspace, project, guarded: agent.live?.skill?.sandbox.guarded }, file);
};

/** A `#name` in text from anyone but the owner is ordinary text. */
export const prompt: Handler<"self.prompt"> = async (context, { text }) => {
  const { daemon, asker } = context;
  const agent = self(context);
  const name = findMention(text, await skillNames(daemon.home));
  if (!name || !agent.live?.run.submissions.takeMention(name)) return { context: null };
  return {
    context: await activateSkill(daemon, agent, { name, asker: { ...asker, key: "owner" } }),
  };
};

export const tool: Handler<"self.tool"> = (context, call) => {
  const agent = self(context);
  const use = agent.live?.skill;
  const answer = use ? checkTool(call, use.sandbox, use.tools) : {
    refusal: skillOf(context.daemon, agent) === null
      ? undefined
      : new Refusal("skill-blocked").message,
  };
  if (answer.refusal) {
    context.daemon.feed.add(agent.id, "refusal", `A tool call was refused: ${answer.refusal}`);
  }
  return answer;
};

export const nextServers: Handler<"self.servers.next"> = async (context, { after }) => {
  const agent = self(context);
  const current = () => agent.live?.skill?.info.servers.length ? agent.live.skill : null;
  const isNew = () => (current()?.sandbox.folder ?? null) !== after;
  await context.daemon.changes.until(isNew, { signal: context.asker.signal });
  const use = current();
  return use && { use: use.sandbox.folder, servers: use.info.servers, sandbox: use.sandbox };
};

export const serversStarted: Handler<"self.servers.started"> = (
  context,
  { use, tools, failed },
) => {
  const agent = self(context);
  const skill = agent.live?.skill;
  if (skill?.sandbox.folder !== use) return;
  skill.tools = tools;
  if (failed > 0) {
    context.daemon.feed.add(agent.id, "status", "Some of the skill's MCP servers did not start.");
  }
  context.daemon.changes.notify();
};
