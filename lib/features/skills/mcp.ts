import { delay } from "../../base/async/deadline.ts";
import type { Channel, ResultOf } from "../../protocol/channel.ts";
import type { McpSession, McpTool } from "../../protocol/mcp.ts";
import type { SkillCalls } from "./commands.ts";
import { isRefusal } from "./refusals.ts";
import type { SkillServers, StartServers } from "./servers_link.ts";

const RETRY_MS = 1000;

type Daemon = Pick<Channel<SkillCalls>, "call">;

/** The skill's server checks the arguments. Its schema is only passed on. */
export function skillTools(
  { tools, call }: Pick<SkillServers, "tools" | "call">,
): Record<string, McpTool> {
  return Object.fromEntries(tools.map(({ name, ...entry }): [string, McpTool] => [
    name,
    { describe: () => entry, call: (args, signal) => call(name, args, signal) },
  ]));
}

/** Runs the active skill's own servers, and offers their tools, until either side has gone. */
export async function followSkillServers(
  session: Pick<McpSession, "offer">,
  client: Daemon,
  start: StartServers,
): Promise<void> {
  let running: SkillServers | undefined;
  for (let after: string | null = null;;) {
    const next = await nextServers(client, after);
    session.offer({});
    await running?.close();
    running = undefined;
    if (next === undefined) return;
    after = next?.use ?? null;
    if (!next) continue;
    running = await start(next.servers, next.sandbox);
    session.offer(skillTools(running));
    const report = {
      use: next.use,
      // The names that the gate will see.
      tools: running.tools.map(({ name }) => `mcp__pond__${name}`),
      failed: running.failed.length,
    };
    await client.call("self.servers.started", report).catch(() => {});
  }
}

/** Undefined once there is nothing more to follow. The agent's own burst of requests will pass. */
async function nextServers(
  client: Daemon,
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
