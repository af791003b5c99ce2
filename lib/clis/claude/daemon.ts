/** The daemon's command for Claude Code's tool gate, and its path as the first release showed it. */
import * as z from "zod";
import { AGENT, type CallsOf, command } from "../../core/callers/command.ts";
import { trace } from "../../base/trace.ts";
import type { Feature, Needs } from "../../core/feature.ts";
import { CLAUDE } from "./claude.ts";
import { claudeFolder } from "./config.ts";
import type { ToolAnswer } from "./tool_hook.ts";
import { pathField, toolUse } from "./tools.ts";

export const CLAUDE_NEEDS = ["agents", "hooks", "settings"] as const;

export type ClaudeCalls = CallsOf<ReturnType<typeof claudeFeature>["commands"]>;

export function claudeFeature(
  { agents, hooks, settings }: Needs<typeof CLAUDE_NEEDS>,
) {
  const commands = {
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
  };
  return { commands, state: () => ({ claudePath: settings.cliPath(CLAUDE.id) }) } satisfies Feature;
}
