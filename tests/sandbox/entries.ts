/** Stand-ins for entries of `pond` that take the active skill from a file, not a daemon. */
import process from "node:process";
import { checkTool } from "../../lib/sandbox/check_tool.ts";
import { answerToolHook } from "../../lib/sandbox/tool_hook.ts";

const [entry, file, ...command] = Deno.args;
const state = () => JSON.parse(Deno.readTextFileSync(file));

if (entry === "hook") {
  const input = await new Response(Deno.stdin.readable).text();
  const ask = (call) => checkTool(call, state().sandbox, state().skillTools);
  process.stdout.write(await answerToolHook(input, ask));
} else if (entry === "run") {
  const { runAttached } = await import("../../lib/sandbox/run_skill.ts");
  Deno.exit(await runAttached(state().sandbox, command));
} else {
  const { McpServer } = await import("@modelcontextprotocol/sdk/server/mcp.js");
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  const { gateNames, offerSkillTools } = await import("../../lib/sandbox/offer_tools.ts");
  const { startSkillServers } = await import("../../lib/sandbox/servers.ts");
  const server = new McpServer({ name: "pond", version: "0" });
  let running;
  const offer = offerSkillTools(server, (name, args) => running.call(name, args));
  // The one tool that the gate lets by stands in for the daemon's word that a skill is active.
  server.registerTool("post_progress", {}, async () => {
    running = await startSkillServers(state().servers, state().sandbox);
    Deno.writeTextFileSync(
      file,
      JSON.stringify({ ...state(), skillTools: gateNames(running.tools) }),
    );
    offer(running.tools);
    return { content: [{ type: "text", text: `failed: ${running.failed}` }] };
  });
  await server.connect(new StdioServerTransport());
  process.stdin.on("end", () => Deno.exit());
}
