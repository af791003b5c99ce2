import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { delay } from "../../base/async/deadline.ts";
import type { Channel, ResultOf } from "../../protocol/channel.ts";
import type { SkillCalls } from "./commands.ts";
import { gateNames, offerSkillTools } from "./offer_tools.ts";
import { isRefusal } from "./refusals.ts";
import { type SkillServers, startSkillServers } from "./servers.ts";

const RETRY_MS = 1000;

/** Runs the active skill's own servers, and offers their tools, until the daemon has gone. */
export async function followSkillServers(
  server: McpServer,
  client: Channel<SkillCalls>,
): Promise<void> {
  let running: SkillServers | undefined;
  const offer = offerSkillTools(server, (...call) => running!.call(...call));
  for (let after: string | null = null;;) {
    const next = await nextServers(client, after);
    offer([]);
    await running?.close();
    if (next === undefined) return;
    after = next?.use ?? null;
    if (!next) continue;
    running = await startSkillServers(next.servers, next.sandbox);
    offer(running.tools);
    const report = {
      use: next.use,
      tools: gateNames(running.tools),
      failed: running.failed.length,
    };
    await client.call("self.servers.started", report).catch(() => {});
  }
}

/** Undefined once there is nothing more to follow. The agent's own burst of requests will pass. */
async function nextServers(
  client: Channel<SkillCalls>,
  after: string | null,
): Promise<ResultOf<SkillCalls["self.servers.next"]> | undefined> {
  for (;; await delay(RETRY_MS)) {
    try {
      return await client.call("self.servers.next", { after });
    } catch (error) {
      if (!isRefusal(error, "too-many-requests")) return undefined;
    }
  }
}
