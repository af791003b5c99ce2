import { once } from "node:events";
import { createServer, type Server, type Socket } from "node:net";
import { logFault } from "../../base/log.ts";
import type { Refusal } from "../../base/refusal.ts";
import { requireDescriptors, troubleOf, troubleWriting } from "../../base/trouble.ts";
import { surroundingsOf } from "../../core/agents/surroundings.ts";
import { type Caller, callerKey, identify } from "../../core/callers/identify.ts";
import { Quotas } from "../../core/callers/quotas.ts";
import type { Core } from "../../core/feature.ts";
import { refusal } from "../../core/refusals.ts";
import { closeOnExec, descriptorOf } from "../../os/platform/descriptors.ts";
import { kernel } from "../../os/platform/kernel.ts";
import type { Handler } from "../../protocol/answer.ts";
import { ASKING } from "../../protocol/channel.ts";
import { Connection } from "../../protocol/connection.ts";
import type { Dispatcher } from "./dispatch.ts";
import { type McpHost, serveMcp } from "./serve_mcp.ts";

const MAX_CONNECTIONS = 4096;
/** With fewer to spare, a caller could be neither identified nor served. */
const SPARE_DESCRIPTORS = 4;

/** Serves ptyd.sock. Nothing that connects here is ever the owner. */
export async function listen(
  host: Pick<Core, "agents" | "clock" | "home" | "tabs"> & McpHost,
  answer: Dispatcher,
): Promise<Server> {
  const quotas = new Quotas(host.clock);
  const around = surroundingsOf(host);

  function serve(socket: Socket): void {
    const fd = descriptorOf(socket);
    const identifyNow = () => identify(socket.destroyed ? null : kernel.peerOf(fd), around);
    const opener = identifyNow();
    const first = callerKey(opener);
    const handle: Handler = async (request, signal) => {
      // A socket outlives its process's place in the tree, so each request is identified anew.
      const now = identifyNow();
      const caller: Caller = callerKey(now) === first ? now : { kind: "nobody" };
      const release = quotas.take(first, "requests");
      const onAsking = request.hearsAsking ? () => connection.send(ASKING) : undefined;
      try {
        return await answer({ request, caller, signal, onAsking });
      } finally {
        release();
      }
    };
    const connection: Connection = new Connection(socket, handle, (write) => {
      if (opener.kind !== "agent") throw refusal("agent-only");
      const admit = () => quotas.take(first, "requests")();
      return serveMcp(host, {
        agent: opener.agent,
        handle,
        write,
        admit,
        closed: connection.signal,
      });
    });
    try {
      requireDescriptors(SPARE_DESCRIPTORS);
      socket.on("close", quotas.take(first, "connections"));
    } catch (error) {
      connection.refuse(error as Refusal);
    }
  }

  await Deno.remove(host.home.socket).catch(() => {});
  const server = createServer(serve);
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(host.home.socket), "listening").catch((error) => {
    throw troubleOf(error) ?? troubleWriting(host.home.root) ??
      refusal("home-unusable", "The Pond folder cannot hold a socket.");
  });
  // Deno leaves this one open in children, which could then answer callers in the daemon's place.
  closeOnExec(descriptorOf(server));
  server.on("error", (error) => logFault("accepting a caller", error));
  return server;
}
