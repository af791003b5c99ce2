import type { Server, Socket } from "node:net";
import type { Limits } from "./limits.ts";

/**
 * Closes each connection past the limits as it arrives. An address is held only while it has a
 * connection open. Returns a function that cuts every connection.
 */
export function limitConnections(server: Server, limits: Limits, onFull: () => void): () => void {
  const sockets = new Set<Socket>();
  const counts = new Map<string, number>();
  server.on("connection", (socket: Socket) => {
    const network = networkOf(socket.remoteAddress ?? "");
    const count = counts.get(network) ?? 0;
    if (sockets.size >= limits.connections || count >= limits.connectionsPerAddress) {
      onFull();
      return void socket.destroy();
    }
    sockets.add(socket);
    counts.set(network, count + 1);
    socket.once("close", () => {
      sockets.delete(socket);
      const left = counts.get(network)! - 1;
      if (left > 0) counts.set(network, left);
      else counts.delete(network);
    });
  });
  return () => sockets.forEach((socket) => socket.destroy());
}

/** An IPv4 address, or the /64 of an IPv6 one, since one host often has all of that. */
export function networkOf(address: string): string {
  if (address.includes(".")) return address.slice(address.lastIndexOf(":") + 1);
  const [front, back = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const zeros = Array(Math.max(0, 8 - front.length - back.length)).fill("0");
  return [...front, ...zeros, ...back].slice(0, 4).join(":");
}
