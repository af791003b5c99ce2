/** What any CLI's hooks tell the daemon, through `pond hook`. */
import { existsSync } from "node:fs";
import * as z from "zod";
import * as checked from "../../../base/text/checked.ts";
import { AGENT, type CallsOf, command } from "../../callers/command.ts";
import { HOOK_EVENTS, readHook } from "../hook_events.ts";
import type { LifecycleHost } from "../host.ts";

export type ReportCalls = CallsOf<ReturnType<typeof reportCommands>>;

export function reportCommands({ agents, hooks }: Pick<LifecycleHost, "agents" | "hooks">) {
  return {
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
  };
}
