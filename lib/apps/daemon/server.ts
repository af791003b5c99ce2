import { once } from "node:events";
import { createServer, type Server, type Socket } from "node:net";
import {
  type Caller,
  callerKey,
  identify,
  type Surroundings,
} from "../../core/callers/identify.ts";
import { Connection } from "../../protocol/connection.ts";
import { Quotas } from "../../core/callers/quotas.ts";
import { logFault } from "../../base/log.ts";
import { closeOnExec, descriptorOf } from "../../os/platform/descriptors.ts";
import { kernel } from "../../os/platform/kernel.ts";
import { Refusal } from "../../core/refusals.ts";
import type { Daemon } from "./context.ts";
import { dispatch } from "./dispatch.ts";

const MAX_CONNECTIONS = 4096;

export function surroundings(daemon: Daemon): Surroundings {
  return {
    uid: Deno.uid()!,
    daemonPid: Deno.pid,
    process: kernel.process,
    terminalOwner(process) {
      const id = daemon.tabs.ledBy(process)?.about.agent;
      return id && (daemon.agents.get(id).live?.run.tab.terminal.running ? id : null);
    },
  };
}

/** Serves ptyd.sock. Nothing that connects here is ever the owner. */
export async function listen(daemon: Daemon): Promise<Server> {
  const quotas = new Quotas(daemon.clock);
  const around = surroundings(daemon);

  function serve(socket: Socket): void {
    const fd = descriptorOf(socket);
    const identifyNow = () => identify(socket.destroyed ? null : kernel.peerOf(fd), around);
    const first = callerKey(identifyNow());
    const connection: Connection = new Connection(socket, async (request) => {
      // A socket outlives its process's place in the tree, so each request is identified anew.
      const now = identifyNow();
      const caller: Caller = callerKey(now) === first ? now : { kind: "nobody" };
      const release = quotas.take(first, "requests");
      try {
        return await dispatch(daemon, { request, caller, signal: connection.signal });
      } finally {
        release();
      }
    });
    try {
      socket.on("close", quotas.take(first, "connections"));
    } catch (error) {
      connection.refuse(error as Refusal);
    }
  }

  await Deno.remove(daemon.home.socket).catch(() => {});
  const server = createServer(serve);
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(daemon.home.socket), "listening").catch(() => {
    throw new Refusal("home-unusable", "The Pond folder cannot hold a socket.");
  });
  // Deno leaves this one open in children, which could then answer callers in the daemon's place.
  closeOnExec(descriptorOf(server));
  server.on("error", (error) => logFault("accepting a caller", error));
  return server;
}
