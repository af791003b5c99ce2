import process from "node:process";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Client } from "../../protocol/client.ts";
import { releaseFreeMemory } from "../../os/platform/free_memory.ts";
import { Refusal } from "../../core/refusals.ts";
import { VERSION } from "../../base/version.ts";
import { BROWSER_TOOLS, type BrowserTool, type ToolContent } from "../../features/browser/mcp.ts";
import { followSkillServers } from "../../features/skills/mcp.ts";
import { TOOLS } from "./tools.ts";

const INSTRUCTIONS =
  "You are a Pond agent, working in your own git worktree. These tools tell your owner how the work is going, and give you terminals and a browser that they can watch.";

/** Serves until standard input ends. It only forwards: the daemon decides who may do what. */
export async function serveMcp(client: Client | null): Promise<void> {
  // Only an agent may list its terminals, which shows whether this process is in one.
  const isAgent = await client?.call("self.terminal.list", {}).then(() => true, () => false);
  const outside = new Refusal("agent-only");
  const instructions = isAgent ? INSTRUCTIONS : outside.message;
  const server = new McpServer({ name: "pond", version: VERSION }, { instructions });

  function register(
    name: string,
    { description, input, readOnly }: Pick<BrowserTool, "description" | "input" | "readOnly">,
    call: (client: Client, args: never) => Promise<ToolContent[]>,
  ): void {
    const config = { description, inputSchema: input, annotations: { readOnlyHint: readOnly } };
    server.registerTool(name, config, async (args: unknown) => {
      try {
        if (!client) throw outside;
        return { content: await call(client, args as never) };
      } catch (error) {
        const refusal = !isAgent
          ? outside
          : error instanceof Refusal
          ? error
          : new Refusal("internal");
        return { content: [{ type: "text", text: refusal.message }], isError: true };
      }
    });
  }

  for (const [name, tool] of Object.entries(TOOLS)) {
    register(
      name,
      tool,
      async (client, args) => [{ type: "text", text: await tool.call(client, args) }],
    );
  }
  for (const [name, tool] of Object.entries(BROWSER_TOOLS)) {
    register(
      name,
      tool,
      (client, args) => tool.call((action) => client.call("self.browser", action), args),
    );
  }
  await server.connect(new StdioServerTransport());
  if (client && isAgent) followSkillServers(server, client);
  releaseFreeMemory();
  await new Promise((ended) => process.stdin.on("end", ended));
}
