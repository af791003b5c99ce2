/** `pond mcp` where the daemon does not serve it. */
import { chunksOf } from "../../base/async/transfer.ts";
import { startSkillServers } from "../../features/skills/servers.ts";
import { releaseFreeMemory } from "../../os/platform/free_memory.ts";
import { print } from "../../os/process/own.ts";
import type { Channel } from "../../protocol/channel.ts";
import { LineSplitter } from "../../protocol/lines.ts";
import { MAX_MCP_LINE_BYTES } from "../../protocol/mcp_wire.ts";
import { type McpCalls, openMcp } from "./server.ts";

/** Serves until standard input ends. */
export async function serveHere(client: Channel<McpCalls> | null): Promise<void> {
  // Only an agent may list its terminals, which shows whether this process is in one.
  const isAgent = await client?.call("self.terminal.list", {}).then(() => true, () => false);
  const session = openMcp(isAgent ? client : null, {
    write: (line) => print(Deno.stdout, line),
    startServers: startSkillServers,
  });
  releaseFreeMemory();
  const lines = new LineSplitter(MAX_MCP_LINE_BYTES);
  for await (const chunk of chunksOf(Deno.stdin)) {
    for (const line of lines.push(chunk)) session.receive(line);
  }
}
