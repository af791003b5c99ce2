/** Stand-ins for entries of `pond` that take the active skill from a file, not a daemon. */
import process from "node:process";
import { checkTool } from "../../lib/features/skills/check_tool.ts";
import { answerToolHook } from "../../lib/clis/claude/tool_hook.ts";

const [entry, file, ...command] = Deno.args;
const state = () => JSON.parse(Deno.readTextFileSync(file));

if (entry === "hook") {
  const input = await new Response(Deno.stdin.readable).text();
  const ask = (call) => checkTool(call, state().sandbox);
  process.stdout.write(await answerToolHook(input, ask));
} else if (entry === "run") {
  const { runAttached } = await import("../../lib/features/skills/run_skill.ts");
  Deno.exit(await runAttached(state().sandbox, command));
}
