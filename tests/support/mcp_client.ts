import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { McpSession } from "../../lib/protocol/mcp.ts";

/** A session with these tools, and MCP's own client connected to it in memory. */
export async function sessionWithClient(tools = {}) {
  const transport = {
    start() {},
    close() {},
    send: (message) => Promise.resolve(void session.receive(JSON.stringify(message))),
  };
  const write = (line) => transport.onmessage(JSON.parse(line));
  const session = new McpSession({ name: "pond", instructions: "", tools, write });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  return { session, client };
}
