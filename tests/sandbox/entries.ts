/** Stand-ins for entries of `pond` that take the active skill from a file, not a daemon. */
import process from "node:process";
import { answerToolHook } from "../../lib/clis/claude/tool_hook.ts";
import { pathField, toolUse } from "../../lib/clis/claude/tools.ts";
import { checkTool } from "../../lib/features/skills/check_tool.ts";
import { steering } from "../support/steering.ts";

const [entry, file, ...command] = Deno.args;
const state = () => JSON.parse(Deno.readTextFileSync(file));

if (entry === "hook") {
  const input = await new Response(Deno.stdin.readable).text();
  const ask = (call) => {
    const { path, ...verdict } = checkTool(toolUse(call), { sandbox: state().sandbox, steering });
    return path ? { change: { [pathField(call.tool)]: path } } : verdict;
  };
  process.stdout.write(await answerToolHook(input, ask));
} else if (entry === "skill") {
  const { runSkill } = await import("../../lib/features/skills/run_skill.ts");
  Deno.exit(await runSkill("demo", command, state()));
} else if (entry === "run") {
  const { runAttached } = await import("../../lib/features/skills/run_skill.ts");
  Deno.exit(await runAttached(state().sandbox, command));
}
