/** The daemon's commands for Claude Code's hooks, and the setting for its path. */
import { existsSync } from "node:fs";
import * as z from "zod";
import * as checked from "../../base/text/checked.ts";
import { cliPathCommand } from "../../core/agents/commands/cli_path.ts";
import { AGENT, type CallsOf, command } from "../../core/callers/command.ts";
import { trace } from "../../base/trace.ts";
import type { Feature, Needs } from "../../core/feature.ts";
import { CLAUDE } from "./claude.ts";
import { claudeFolder } from "./config.ts";
import { HOOK_EVENTS, readHook } from "./status.ts";
import type { ToolAnswer } from "./tool_hook.ts";
import { pathField, toolUse } from "./tools.ts";

export const CLAUDE_NEEDS = ["agents", "hooks", "projects", "settings"] as const;

export type ClaudeCalls = CallsOf<ReturnType<typeof claudeFeature>["commands"]>;

export function claudeFeature(
  { agents, hooks, projects, settings }: Needs<typeof CLAUDE_NEEDS>,
) {
  const commands = {
    "self.hook": command({
      wants: "report a hook",
      access: AGENT,
      quiet: true,
      args: z.object({
        event: z.enum(HOOK_EVENTS),
        sessionId: checked.Uuid.optional(),
        transcript: checked.Path.optional().catch(undefined),
        backgroundTasks: z.int().min(0).optional(),
      }),
      async run({ event, sessionId, transcript = "", backgroundTasks }, { caller }) {
        const agent = agents.calling(caller);
        // /clear and /resume move it to another conversation, but never into another agent's.
        const isFree = !agents.all.some(({ record }) => record.conversation === sessionId);
        if (sessionId && isFree && (event === "SessionStart" || event === "UserPromptSubmit")) {
          agent.observe({
            conversation: sessionId,
            transcript: existsSync(transcript) ? transcript : null,
          });
        }
        if (
          event === "UserPromptSubmit" && sessionId === agent.record.conversation &&
          transcript !== agent.record.transcript
        ) {
          agent.observe({ transcript });
        }
        agent.live?.run.observe({ from: "hook", state: readHook(event, backgroundTasks) });
        agent.turn.hearHook();
        if (event !== "UserPromptSubmit") return { note: null };
        await agent.turn.announce({ isRepeat: true });
        return {
          note: (await hooks.run("promptNote", agent)).filter(Boolean).join("\n\n") || null,
        };
      },
    }),
    /** It may wait on a sheet. `context` is the text of a skill that the prompt has activated. */
    "self.prompt": command({
      wants: "activate a skill",
      access: AGENT,
      quiet: true,
      args: z.object({ text: z.string() }),
      async run({ text }, { caller, asker }) {
        const added = await hooks.run("prompt", agents.calling(caller), { text, asker });
        return { context: added.filter(Boolean).join("\n\n") || null };
      },
    }),
    "self.tool": command({
      wants: "use a tool",
      access: AGENT,
      quiet: true,
      args: z.object({
        tool: z.string(),
        input: z.record(z.string(), z.unknown()),
        cwd: z.string(),
        session: z.string(),
      }),
      async run(call, { caller }): Promise<ToolAnswer> {
        const agent = agents.calling(caller);
        const login = agent.live?.plan.installed.login.env;
        const plans = login && trace(`${claudeFolder(login)}/plans`)?.real;
        const verdicts = await hooks.run("toolCall", agent, toolUse(call, plans));
        const refused = verdicts.find((verdict) => verdict.refusal);
        const path = verdicts.find((verdict) => verdict.path)?.path;
        return refused ?? (path ? { change: { [pathField(call.tool)]: path } } : {});
      },
    }),
    "settings.claudePath": cliPathCommand({ projects, settings }, CLAUDE),
  };
  return { commands, state: () => ({ claudePath: settings.cliPath(CLAUDE.id) }) } satisfies Feature;
}
