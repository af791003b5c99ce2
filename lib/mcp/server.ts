import process from "node:process";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Client } from "../ipc/client.ts";
import { Refusal } from "../refusals.ts";
import { VERSION } from "../version.ts";
import { followSkillServers } from "./skill_servers.ts";
import { TOOLS } from "./tools.ts";

const INSTRUCTIONS =
  "You are a Pond agent, working in your own git worktree. These tools tell your owner how the work is going, and give you terminals that they can watch.";

/** Serves until standard input ends. It only forwards: the daemon decides who may do what. */
export async function serveMcp(client: Client | null): Promise<void> {
  // Only an agent may list its terminals, which shows whether this process is in one.
  const isAgent = await client?.call("self.terminal.list", {}).then(() => true, () => false);
  const outside = new Refusal("agent-only");
  const instructions = isAgent ? INSTRUCTIONS : outside.message;
  const server = new McpServer({ name: "pond", version: VERSION }, { instructions });

  for (const [name, { description, input, readOnly, call }] of Object.entries(TOOLS)) {
    const config = { description, inputSchema: input, annotations: { readOnlyHint: readOnly } };
    server.registerTool(name, config, async (args: unknown) => {
      const reply = (text: string) => ({ content: [{ type: "text" as const, text }] });
      try {
        if (!client) throw outside;
        return reply(await call(client, args as never));
      } catch (error) {
        const refusal = !isAgent
          ? outside
          : error instanceof Refusal
          ? error
          : new Refusal("internal");
        return { ...reply(refusal.message), isError: true };
      }
    });
  }
  await server.connect(new StdioServerTransport());
  if (client && isAgent) followSkillServers(server, client);
  await new Promise((ended) => process.stdin.on("end", ended));
}
