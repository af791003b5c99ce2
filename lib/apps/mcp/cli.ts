import { HOME_OPTION, type Subcommand } from "../../core/callers/subcommand.ts";
import { revoke } from "../../os/process/own.ts";
import type { Side } from "../../protocol/channel.ts";
import { connectTo } from "../../protocol/connect.ts";
import type { McpCalls } from "./server.ts";

/**
 * It never starts a daemon. Where it serves the tools itself it keeps the right to spawn, for a
 * skill's own servers. `amend` fills in what an older daemon's results lack.
 */
export const mcp = (amend: Side["amend"]): Subcommand => ({
  usage: "",
  summary: "For an agent: serve Pond's MCP tools on standard input and output",
  options: HOME_OPTION,
  operands: [0, 0],
  revokesFfi: true,
  async run({ home }) {
    const socket = await Promise.try(() => home().socket).catch(() => null);
    if (socket) (await import("./relay.ts")).becomeRelay(socket);
    revoke("ffi");
    const { serveHere } = await import("./serve_here.ts");
    revoke("sys");
    const client = socket ? await connectTo<McpCalls>(socket).catch(() => null) : null;
    revoke("net", "write");
    client?.adjust({ amend });
    await serveHere(client);
  },
});
