/** The inputs of `pond hook` that only Claude Code sends: its tool calls, and its status line. */
import type { OwnHooks } from "../../core/agents/hook_subcommand.ts";
import type { ClaudeCalls } from "./daemon.ts";
import { answerToolHook } from "./tool_hook.ts";
import { figuresIn, readUsage } from "./usage.ts";

/** Features take the status line's figures under these names. */
type UsageCalls = {
  "self.usage"(usage: { told: unknown }): unknown;
  "usage.report"(usage: { percent: number; resetsAt?: number }): unknown;
};

export const claudeHooks: OwnHooks<ClaudeCalls & UsageCalls> = async (text, client) => {
  const input = JSON.parse(text);
  if (input.hook_event_name === "PreToolUse") {
    return answerToolHook(text, (call) => client!.call("self.tool", call));
  }
  // The status line's input names no event.
  if (input.hook_event_name || !client || input.transcript_path === null) return null;
  await Promise.allSettled([
    client.call("self.usage", { told: figuresIn(input) }),
    ...readUsage({ told: input })!.limits.map(({ percent, resetsAt }) =>
      client.call("usage.report", { percent, resetsAt: resetsAt ?? undefined })
    ),
  ]);
  return "";
};
