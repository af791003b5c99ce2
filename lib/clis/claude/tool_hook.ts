/** The PreToolUse hook's side of the gate. It is on the path of every call, so it imports little. */
import { refusal } from "./refusals.ts";
import type { ToolCall } from "./tools.ts";

/** Empty for a call that goes on as it is. */
export interface ToolAnswer {
  refusal?: string;
  /** Fields of the call's input to replace. */
  change?: Record<string, string>;
}

/** All that the gate reads of an input. The rest, such as a file's content, can be very large. */
const FIELDS = ["file_path", "notebook_path", "path", "pattern", "glob", "isolation"];

/** What the hook prints for its input. If anything fails, that is a refusal. */
export async function answerToolHook(
  text: string,
  ask: (call: ToolCall) => ToolAnswer | Promise<ToolAnswer>,
): Promise<string> {
  const print = (fields: object): string =>
    JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });
  const deny = (reason: string): string =>
    print({ permissionDecision: "deny", permissionDecisionReason: reason });
  try {
    const { tool_name: tool, tool_input: whole, cwd, session_id: session } = JSON.parse(text);
    const input = Object.fromEntries(Object.entries(whole).filter(([key]) => FIELDS.includes(key)));
    const { refusal: why, change } = await ask({ tool, input, cwd, session });
    if (why) return deny(why);
    return change ? print({ updatedInput: { ...whole, ...change } }) : "";
  } catch {
    return deny(refusal("skill-gate-failed").message);
  }
}
