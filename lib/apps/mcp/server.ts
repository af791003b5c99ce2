/** Pond's own MCP server. Its tools only make requests: the command table decides who may do what. */
import * as z from "zod";
import type { SelfCalls } from "../../core/agents/commands/self.ts";
import type { Tool } from "../../core/callers/tool.ts";
import { refusal } from "../../core/refusals.ts";
import type { BrowserCalls } from "../../features/browser/daemon.ts";
import { BROWSER_TOOLS } from "../../features/browser/mcp.ts";
import type { FriendsCalls } from "../../features/friends/daemon.ts";
import { FRIENDS_TOOLS } from "../../features/friends/mcp.ts";
import type { ShipCalls } from "../../features/ship/daemon.ts";
import { SHIP_TOOLS } from "../../features/ship/mcp.ts";
import type { SkillCalls } from "../../features/skills/commands.ts";
import { followSkillServers } from "../../features/skills/mcp.ts";
import type { StartServers } from "../../features/skills/servers_link.ts";
import type { Channel } from "../../protocol/channel.ts";
import { checkedTool, type McpServer, McpSession } from "../../protocol/mcp.ts";
import { AGENT_TOOLS } from "./tools.ts";

export type McpCalls = SelfCalls & ShipCalls & FriendsCalls & BrowserCalls & SkillCalls;

const TOOLS: Record<string, Tool<McpCalls>> = {
  ...AGENT_TOOLS,
  ...SHIP_TOOLS,
  ...FRIENDS_TOOLS,
  ...BROWSER_TOOLS,
};

const INSTRUCTIONS =
  "You are a Pond agent, working in your own git worktree. These tools tell your owner how the work is going, and give you terminals and a browser that they can watch.";

/** Made for the first session, and shared by all. */
let inputs: Record<string, z.ZodObject> | undefined;

/** `daemon` makes requests as the agent. Outside one it is null, and each tool says so. */
export function openMcp(
  daemon: Pick<Channel<McpCalls>, "call"> | null,
  { startServers, ...rest }: Pick<McpServer, "write" | "admit"> & { startServers: StartServers },
): McpSession {
  const outside = refusal("agent-only");
  inputs ??= Object.fromEntries(
    Object.entries(TOOLS).map(([name, { input }]) => [name, z.object(input)]),
  );
  const tools = Object.entries(TOOLS).map(([name, tool]) => [
    name,
    checkedTool({ ...tool, input: inputs![name] }, async (args, signal) => {
      if (!daemon) throw outside;
      const said = await tool.call(
        { call: (name, args) => daemon.call(name, args, { signal }) },
        args,
      );
      return { content: typeof said === "string" ? [{ type: "text", text: said }] : said };
    }),
  ]);
  const session = new McpSession({
    ...rest,
    name: "pond",
    instructions: daemon ? INSTRUCTIONS : outside.message,
    tools: Object.fromEntries(tools),
  });
  if (daemon) followSkillServers(session, daemon, startServers);
  return session;
}
