/** `pond hook`: takes an event from Claude Code to the daemon, and gives what to print. */
import { MAX_PROMPT_BYTES } from "../../base/limits.ts";
import { Refusal } from "../../base/refusal.ts";
import type { Channel } from "../../protocol/channel.ts";
import type { ClaudeCalls } from "./daemon.ts";
import { answerToolHook } from "./tool_hook.ts";
import { figuresIn, readUsage } from "./usage.ts";

/** Features take the status line's figures under these names. */
type UsageCalls = {
  "self.usage"(usage: { told: unknown }): unknown;
  "usage.report"(usage: { percent: number; resetsAt?: number }): unknown;
};
export type HookCalls = ClaudeCalls & UsageCalls;

export async function answerHook(text: string, client: Channel<HookCalls> | null): Promise<string> {
  const input = JSON.parse(text);
  const event = input.hook_event_name;
  if (event === "PreToolUse") {
    return answerToolHook(text, (call) => client!.call("self.tool", call));
  }
  // A side conversation is never saved, and must not take the place of the one that is.
  if (!client || input.transcript_path === null) return "";
  // Status also comes from the terminal, so a report that fails must not disturb Claude Code.
  if (!event) {
    // The status line's input names no event.
    await Promise.allSettled([
      client.call("self.usage", { told: figuresIn(input) }),
      ...readUsage({ told: input })!.limits.map(({ percent, resetsAt }) =>
        client.call("usage.report", { percent, resetsAt: resetsAt ?? undefined })
      ),
    ]);
    return "";
  }
  const answer = await client.call("self.hook", {
    event,
    sessionId: input.session_id,
    transcript: input.transcript_path,
    backgroundTasks: input.background_tasks?.length,
  }).catch(() => null);
  return event === "UserPromptSubmit" ? answerPrompt(input.prompt ?? "", answer?.note, client) : "";
}

/** A prompt whose skill did not start is held back, rather than run with neither skill nor sandbox. */
async function answerPrompt(
  prompt: string,
  note: string | null | undefined,
  client: Channel<HookCalls>,
): Promise<string> {
  try {
    const skill = prompt.includes("#")
      ? await client.call("self.prompt", { text: prompt.slice(0, MAX_PROMPT_BYTES) })
      : null;
    const additionalContext = [note, skill?.context].filter(Boolean).join("\n\n");
    const hookSpecificOutput = { hookEventName: "UserPromptSubmit", additionalContext };
    return additionalContext ? JSON.stringify({ hookSpecificOutput }) : "";
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return JSON.stringify({
      decision: "block",
      reason: `The skill did not start. ${error.message}`,
    });
  }
}
