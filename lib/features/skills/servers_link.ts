/** A skill's own MCP servers, as the daemon reaches them through `pond service skills`. */
import type { Duplex } from "node:stream";
import { linkOver } from "../../protocol/link.ts";
import type { McpResult } from "../../protocol/mcp.ts";
import type { DeclaredServer } from "./declared_servers.ts";
import { refusal } from "./refusals.ts";
import type { Sandbox } from "./sandbox.ts";

export const LINK = { protocol: 1 };

/** With no annotations, which a skill could use to call its own tool harmless. */
export interface SkillTool {
  name: string;
  description?: string;
  inputSchema: object;
}

export interface SkillServers {
  /** Each is named `skill_SERVER_TOOL`. */
  tools: SkillTool[];
  /** The names of the servers that did not start. */
  failed: string[];
  /** Its server is told when `signal` aborts. */
  call(name: string, args: unknown, signal?: AbortSignal): Promise<McpResult>;
  close(): Promise<void>;
}

export type Place = Pick<Sandbox, "enter" | "bundle">;
/** It never rejects. */
export type StartServers = (servers: DeclaredServer[], place: Place) => Promise<SkillServers>;

export interface ServiceCalls {
  start(args: Place & { servers: DeclaredServer[] }): Promise<Omit<SkillServers, "call" | "close">>;
  call(args: { name: string; args: unknown }, signal?: AbortSignal): Promise<McpResult>;
  close(args: Record<string, never>): Promise<void>;
}

/** The service lasts as long as the servers, and keeps what they say away from the terminals. */
export function serversInService(launch: () => Promise<Duplex>): StartServers {
  return async (servers, { enter, bundle }) => {
    const link = launch().then((socket) => linkOver<ServiceCalls>(socket, LINK));
    const started = await link.then((link) => link.call("start", { servers, enter, bundle }))
      .catch(() => ({ tools: [], failed: servers.map(({ name }) => name) }));
    return {
      ...started,
      call: (name, args, signal) =>
        link.then((link) => link.call("call", { name, args }, { signal }))
          .catch(() => Promise.reject(refusal("skill-server"))),
      close: () =>
        link.then((link) => link.call("close", {}).finally(() => link.close())).catch(() => {}),
    };
  };
}
