/** Puts a skill's tools on Pond's own MCP server, which a running agent is already using. */
import type { McpServer, RegisteredTool } from "@modelcontextprotocol/sdk/server/mcp.js";
import * as z from "zod";
import type { SkillServers, SkillTool } from "./servers.ts";

/** The names that the gate will see. */
export function gateNames(tools: SkillTool[]): string[] {
  return tools.map(({ name }) => `mcp__pond__${name}`);
}

/** Returns a function that replaces the offered tools, and tells the agent that they changed. */
export function offerSkillTools(
  server: McpServer,
  call: SkillServers["call"],
): (tools: SkillTool[]) => void {
  let offered: RegisteredTool[] = [];
  return (tools) => {
    for (const tool of offered) tool.remove();
    offered = tools.map(({ name, description, inputSchema }) =>
      server.registerTool(
        name,
        // The skill's server checks the arguments. Its schema is only passed on.
        { description, inputSchema: z.looseObject({}).meta({ ...inputSchema, id: undefined }) },
        (args: Record<string, unknown>, { signal }: { signal: AbortSignal }) =>
          call(name, args, signal),
      )
    );
  };
}
