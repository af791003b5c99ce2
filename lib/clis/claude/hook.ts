/** The inputs of `pond hook` that only Claude Code sends: its tool calls, and its status line. */
import type { OwnHooks } from "../../core/agents/hook_subcommand.ts";
import type { ClaudeCalls } from "./daemon.ts";
import { answerToolHook } from "./tool_hook.ts";
import { figuresIn } from "./usage.ts";

/** A feature takes the status line's figures under this name. */
type UsageCalls = { "self.usage"(usage: { told: unknown }): unknown };

export const claudeHooks: OwnHooks<ClaudeCalls & UsageCalls> = async (text, client) => {
  const input = JSON.parse(text);
  if (input.hook_event_name === "PreToolUse") {
    return answerToolHook(text, (call) => client!.call("self.tool", call));
  }
  // The status line's input names no event.
  if (input.hook_event_name || !client || input.transcript_path === null) return null;
  await client.call("self.usage", { told: figuresIn(input) }).catch(() => {});
  return "";
};
