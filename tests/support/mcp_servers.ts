/** Clients of Pond's MCP servers, which run beside the test or inside an agent. */
import { once } from "node:events";
import { createServer } from "node:net";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { PATIENCE_MS } from "./waiting.ts";
import { quote } from "./world.ts";

async function connectBy(world, transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  world.onClose(() => client.close());
  return client;
}

export function connect(world, command, args) {
  return connectBy(world, new StdioClientTransport({ command, args, env: world.env }));
}

/** `start` gets the shell words to put before the server's command, and must run that. */
export async function connectThrough(world, start) {
  const path = `${world.folder}/${crypto.randomUUID().slice(0, 8)}.sock`;
  const server = createServer().listen(path);
  const [[socket]] = await Promise.all([
    once(server, "connection", { signal: AbortSignal.timeout(PATIENCE_MS) }),
    start(`/usr/bin/python3 ${quote(`${import.meta.dirname}/on_socket.py`)} ${path}`),
  ]).finally(() => server.close());
  // This transport is only lines of JSON on two streams, which suits a client as well.
  const transport = new StdioServerTransport(socket, socket);
  transport.onclose = () => socket.destroy();
  socket.on("close", () => transport.close());
  return connectBy(world, transport);
}
