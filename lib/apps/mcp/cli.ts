import { HOME_OPTION, type Subcommand } from "../../core/callers/subcommand.ts";
import { revoke } from "../../os/process/own.ts";
import { connectTo } from "../../protocol/connect.ts";
import type { Commands } from "../daemon/api.ts";

/** It never starts a daemon, and keeps the right to spawn, for a skill's own servers. */
export const mcp: Subcommand = {
  usage: "",
  summary: "For an agent: serve Pond's MCP tools on standard input and output",
  options: HOME_OPTION,
  operands: [0, 0],
  async run({ home }) {
    const { serveMcp } = await import("./server.ts");
    revoke("sys");
    const client = await Promise.try(() => connectTo<Commands>(home().socket)).catch(() => null);
    revoke("net", "write");
    await serveMcp(client);
  },
};
