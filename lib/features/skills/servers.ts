/** Runs a skill's own MCP servers in its sandbox, and gathers their tools under one list. */
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import { VERSION } from "../../base/version.ts";
import { THROUGH_SH } from "../../core/sandbox/shell.ts";
import type { DeclaredServer } from "./declared_servers.ts";
import { withSkillFolder } from "./injection.ts";
import { MAX_SERVER_TOOLS } from "./limits.ts";
import { refusal } from "./refusals.ts";
import type { Place, SkillServers } from "./servers_link.ts";

const START_TIMEOUT_MS = 10_000;
const CALL_TIMEOUT_MS = 600_000;
/** A tool's name may have 64 characters, and the CLI puts `mcp__pond__` before it. */
const MAX_TOOL_NAME_LENGTH = 53;

/** With no kernel sandbox, none starts. */
export async function startSkillServers(
  servers: DeclaredServer[],
  place: Place,
): Promise<SkillServers> {
  const started = await Promise.all(servers.map((server) => start(server, place)));
  const routes = new Map<string, { client: Client; tool: Tool }>();
  for (const { server, client, tools } of started.filter((one) => one !== null)) {
    for (const tool of tools.slice(0, MAX_SERVER_TOOLS)) {
      const name = `skill_${server}_${tool.name}`.replace(/[^\w-]/g, "_")
        .slice(0, MAX_TOOL_NAME_LENGTH);
      if (!routes.has(name)) routes.set(name, { client, tool });
    }
  }
  return {
    tools: [...routes].map(([name, { tool: { description, inputSchema } }]) => (
      { name, description, inputSchema }
    )),
    failed: servers.filter((_, index) => !started[index]).map(({ name }) => name),
    async call(name, args, signal) {
      try {
        const { client, tool } = routes.get(name)!;
        const { content, structuredContent, isError } = await client.callTool(
          { name: tool.name, arguments: args as Record<string, unknown> },
          undefined,
          { timeout: CALL_TIMEOUT_MS, signal },
        ) as CallToolResult;
        // A client may show the model only `content`.
        const asText = content.length === 0 && structuredContent &&
          [{ type: "text" as const, text: JSON.stringify(structuredContent) }];
        return { content: asText || content, structuredContent, isError };
      } catch {
        const text = refusal("skill-server").message;
        return { content: [{ type: "text", text }], isError: true };
      }
    },
    async close() {
      await Promise.all(started.map((one) => one?.client.close()));
    },
  };
}

async function start(
  { name, command, args, env }: DeclaredServer,
  { enter, bundle }: Place,
): Promise<{ server: string; client: Client; tools: Tool[] } | null> {
  if (!enter) return null;
  // The server's variables are set inside, so that LD_PRELOAD and the like never act outside.
  const variables = Object.entries(env).map(([key, value]) => `${key}=${value}`);
  const words = ["/usr/bin/env", ...variables, ...THROUGH_SH, command, ...args];
  const transport = new StdioClientTransport({
    command: enter,
    args: ["", ...words.map((word) => withSkillFolder(word, bundle))],
    cwd: bundle,
    stderr: "ignore",
  });
  const client = new Client({ name: "pond", version: VERSION });
  const options = { timeout: START_TIMEOUT_MS };
  try {
    await client.connect(transport, options);
    const tools: Tool[] = [];
    let cursor: string | undefined;
    do {
      const page = await client.listTools({ cursor }, options);
      tools.push(...page.tools.slice(0, MAX_SERVER_TOOLS));
      cursor = page.tools.length > 0 ? page.nextCursor : undefined;
    } while (cursor && tools.length < MAX_SERVER_TOOLS);
    return { server: name, client, tools };
  } catch {
    await client.close();
    return null;
  }
}
