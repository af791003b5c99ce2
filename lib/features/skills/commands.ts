/** `pond skill` needs none of these: it works on the folder, as anyone who could edit it can. */
import * as z from "zod";
import * as checked from "../../base/text/checked.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { AGENT, anAgent, type CallsOf, command, none, owners } from "../../core/callers/command.ts";
import { probeSandbox } from "../../core/sandbox/probe.ts";
import { addSkills } from "./add.ts";
import { workFolders } from "./folders.ts";
import type { SkillsHost } from "./host.ts";
import { copyOutput, outputIn, restoreReplaced } from "./output.ts";
import { endSkillQuestion } from "./questions.ts";
import { refusal } from "./refusals.ts";
import { guardedNow } from "./sandbox.ts";
import { listSkills, removeSkill } from "./store.ts";
import type { SkillUses } from "./use.ts";

const name = checked.Slug;

export type SkillCalls = CallsOf<ReturnType<typeof skillCommands>>;

export function skillCommands(host: SkillsHost, uses: SkillUses) {
  const { agents, changes, home, lifecycle, loginShell, sheets, steering } = host;

  async function guardedIn(agent: Agent): Promise<string[]> {
    const now = await guardedNow(agent.worktree, { steering, login: (await loginShell.get()).env });
    return [...now, ...uses.of(agent)?.sandbox.guarded ?? []];
  }

  async function outputPlace(id: string, name: string) {
    const agent = agents.get(id);
    agent.requireWorktree();
    const project = agent.worktree;
    const { workspace } = workFolders(home, { project, name });
    return { steering, workspace, project, guarded: await guardedIn(agent) };
  }

  return {
    /** `sandbox` names the back end that works here, and `advice` says how to get one. */
    "skill.list": owners("list skills", none, async () => {
      const { backEnd, advice } = await probeSandbox((await loginShell.get()).env, home.scratch);
      return { skills: await listSkills(home), sandbox: backEnd?.name ?? null, advice };
    }),
    /** `source` is a folder or a git address. */
    "skill.add": owners(
      "add a skill",
      z.object({ source: checked.PartialPath.trim().min(1, "is empty") }),
      async ({ source }) => {
        const { env } = await loginShell.get();
        return addSkills(home, source, { cwd: env.HOME, login: env });
      },
    ),
    "skill.remove": owners("remove a skill", z.object({ name }), async ({ name }) => {
      await removeSkill(home, name);
      await uses.sealed.approve(name, undefined);
    }),
    /** Asks through a sheet, which offers to clear the context too. */
    "skill.end": owners("end a skill", anAgent, async ({ id }, { asker }) => {
      const agent = agents.get(id);
      const name = uses.nameOf(agent);
      if (name === null) throw refusal("no-active-skill");
      if (await sheets.ask(endSkillQuestion(agent.record, name), asker) === "keep") {
        return uses.end(agent);
      }
      // The sandbox stays on until the process that has read the skill is gone.
      const wasActive = agent.isActive;
      await lifecycle.stop(agent, "stopped");
      await agent.lifecycle.run(() => {
        agent.save({ conversation: crypto.randomUUID(), prompt: null });
        agent.firstPrompt = undefined;
        return uses.remember(agent, null);
      });
      if (wasActive) await lifecycle.start(agent, { asker });
    }),
    /** What each skill has left in its workspace for this agent. */
    "skill.output": owners(
      "list a skill's output",
      anAgent,
      ({ id }) => outputIn(host, agents.get(id).worktree, () => guardedIn(agents.get(id))),
    ),
    "skill.copy": owners(
      "copy a skill's output",
      anAgent.extend({
        name,
        path: checked.InnerPath,
        to: checked.InnerPath.optional(),
        replace: z.boolean().optional(),
      }),
      async ({ id, name, ...file }) => copyOutput(await outputPlace(id, name), file),
    ),
    /** Puts back the project's file that a copy replaced. */
    "skill.restore": owners(
      "restore a replaced file",
      anAgent.extend({ name, path: checked.InnerPath }),
      async ({ id, name, path }) => restoreReplaced(await outputPlace(id, name), path),
    ),
    /** For an MCP session: waits until the use of a skill is another than `after`, and says what to run. */
    "self.servers.next": command({
      wants: "follow its skill's servers",
      access: AGENT,
      quiet: true,
      args: z.object({ after: z.string().nullable() }),
      run: async ({ after }, { caller, asker }) => {
        const agent = agents.calling(caller);
        const current = () => uses.of(agent)?.info.servers.length ? uses.of(agent)! : null;
        const isNew = () => (current()?.sandbox.folder ?? null) !== after;
        await changes.until(isNew, { signal: asker.signal });
        const use = current();
        return use && { use: use.sandbox.folder, servers: use.info.servers, sandbox: use.sandbox };
      },
    }),
    "self.servers.started": command({
      wants: "report its skill's servers",
      access: AGENT,
      quiet: true,
      args: z.object({
        use: z.string(),
        tools: z.array(z.string().startsWith("mcp__pond__skill_")),
        failed: z.int(),
      }),
      run: ({ use, tools, failed }, { caller }) => {
        const agent = agents.calling(caller);
        const skill = uses.of(agent);
        if (skill?.sandbox.folder !== use) return;
        skill.tools = tools;
        if (failed > 0) {
          agent.warn("Some of the skill's MCP servers did not start.");
        }
        changes.notify();
      },
    }),
  };
}
