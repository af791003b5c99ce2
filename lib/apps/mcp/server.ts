import process from "node:process";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { Refusal } from "../../base/refusal.ts";
import { VERSION } from "../../base/version.ts";
import type { Tool } from "../../core/callers/tool.ts";
import { refusal } from "../../core/refusals.ts";
import { BROWSER_TOOLS } from "../../features/browser/mcp.ts";
import { FRIENDS_TOOLS } from "../../features/friends/mcp.ts";
import { SHIP_TOOLS } from "../../features/ship/mcp.ts";
import { followSkillServers } from "../../features/skills/mcp.ts";
import { releaseFreeMemory } from "../../os/platform/free_memory.ts";
import type { Channel } from "../../protocol/channel.ts";
import type { Commands } from "../daemon/api.ts";
import { AGENT_TOOLS } from "./tools.ts";

const TOOLS: Record<string, Tool<Commands>> = {
  ...AGENT_TOOLS,
  ...SHIP_TOOLS,
  ...FRIENDS_TOOLS,
  ...BROWSER_TOOLS,
};

const INSTRUCTIONS =
  "You are a Pond agent, working in your own git worktree. These tools tell your owner how the work is going, and give you terminals and a browser that they can watch.";

/** Serves until standard input ends. It only forwards: the daemon decides who may do what. */
export async function serveMcp(client: Channel<Commands> | null): Promise<void> {
  // Only an agent may list its terminals, which shows whether this process is in one.
  const isAgent = await client?.call("self.terminal.list", {}).then(() => true, () => false);
  const outside = refusal("agent-only");
  const instructions = isAgent ? INSTRUCTIONS : outside.message;
  const server = new McpServer({ name: "pond", version: VERSION }, { instructions });

  for (const [name, { description, input, readOnly, call }] of Object.entries(TOOLS)) {
    const config = { description, inputSchema: input, annotations: { readOnlyHint: readOnly } };
    server.registerTool(
      name,
      config,
      async (args: Record<string, unknown>, { signal }: { signal: AbortSignal }) => {
        try {
          if (!client) throw outside;
          const said = await call(
            { call: (name, args) => client.call(name, args, { signal }) },
            args,
          );
          return { content: typeof said === "string" ? [{ type: "text", text: said }] : said };
        } catch (error) {
          const { message } = !isAgent
            ? outside
            : error instanceof Refusal
            ? error
            : refusal("internal");
          return { content: [{ type: "text", text: message }], isError: true };
        }
      },
    );
  }
  await server.connect(new StdioServerTransport());
  if (client && isAgent) followSkillServers(server, client);
  releaseFreeMemory();
  await new Promise((ended) => process.stdin.on("end", ended));
}
