/** An agent's MCP session, on the connection that its `pond mcp` has made. */
import { MAX_MESSAGE_BYTES } from "../../base/limits.ts";
import { Refusal } from "../../base/refusal.ts";
import type { Core } from "../../core/feature.ts";
import { refusal } from "../../core/refusals.ts";
import { serversInService } from "../../features/skills/servers_link.ts";
import { failureOf, type Handler } from "../../protocol/answer.ts";
import type { Channel } from "../../protocol/channel.ts";
import type { McpServer, McpSession } from "../../protocol/mcp.ts";
import { parseRequest } from "../../protocol/messages.ts";
import { type McpCalls, openMcp } from "../mcp/server.ts";

export type McpHost = Pick<Core, "launchService" | "loginShell">;

interface McpCaller extends Pick<McpServer, "write" | "admit"> {
  agent: string;
  /** Answers the connection's requests, each as from whoever is then at its other end. */
  handle: Handler;
  closed: AbortSignal;
}

export function serveMcp(host: McpHost, { agent, handle, closed, ...rest }: McpCaller): McpSession {
  /** With the checks and the failures of a request on the socket. */
  async function call(command: string, args: unknown, { signal = closed } = {}): Promise<unknown> {
    try {
      signal.throwIfAborted();
      const line = JSON.stringify({ command, args });
      if (new TextEncoder().encode(line).length > MAX_MESSAGE_BYTES) {
        throw refusal("message-too-large");
      }
      const result = await handle(parseRequest(line), signal);
      signal.throwIfAborted();
      return result ?? null;
    } catch (error) {
      throw signal.aborted ? refusal("withdrawn") : new Refusal(failureOf(error));
    }
  }
  const launch = async () =>
    host.launchService("skills", (await host.loginShell.get()).env, { agent });
  const session = openMcp({ call } as Pick<Channel<McpCalls>, "call">, {
    ...rest,
    startServers: serversInService(launch),
  });
  closed.addEventListener("abort", () => session.close());
  return session;
}
