/** Carries TCP connections between two networks over unix sockets. Each starts with its port. */
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { connect, createServer, type Server, type Socket } from "node:net";
import { MAX_CARRIED_CONNECTIONS } from "../limits.ts";

/** A side that has sent all of its request may still be waiting for the answer. */
const HALVES = { allowHalfOpen: true, noDelay: true };

function join(one: Socket, other: Socket): void {
  for (const [from, to] of [[one, other], [other, one]]) {
    from.on("error", () => to.destroy()).on("close", () => to.destroySoon()).pipe(to);
  }
}

function serverOf(serve: (socket: Socket) => void): Server {
  const server = createServer(HALVES, (socket) => serve(socket.on("error", () => {})));
  server.maxConnections = MAX_CARRIED_CONNECTIONS;
  return server.on("error", () => {});
}

/** Null if nothing answers at that port of loopback. */
export async function dial(port: number): Promise<Socket | null> {
  for (const host of ["127.0.0.1", "::1"]) {
    const socket = connect({ host, port, ...HALVES }).on("error", () => {});
    if (await once(socket, "connect").then(() => true, () => false)) return socket;
  }
  return null;
}

export async function receive(
  path: string,
  open: (port: number) => Promise<Socket | null>,
): Promise<void> {
  const server = serverOf((client) =>
    client.once("data", async (first: Buffer) => {
      client.pause();
      const target = first.length >= 2 && await open(first.readUInt16BE());
      if (!target || client.destroyed) {
        return void [client, target || null].map((s) => s?.destroy());
      }
      if (first.length > 2) target.write(first.subarray(2));
      join(client, target);
    })
  );
  await once(server.listen(path), "listening");
}

export class Ferry {
  #servers = new Map<number, Server>();

  /** Something listens at `path` once `ready` resolves. */
  constructor(private path: string, private ready?: () => Promise<unknown>) {}

  /** Returns the ports that something else has. Connections that are open go on. */
  async carry(ports: number[]): Promise<number[]> {
    for (const [port, server] of this.#servers) {
      if (!ports.includes(port) && this.#servers.delete(port)) server.close();
    }
    for (const port of ports.filter((port) => !this.#servers.has(port))) {
      const server = serverOf(async (client) => {
        await this.ready?.().catch(() => {});
        if (client.destroyed) return;
        const other = connect({ path: this.path, ...HALVES });
        other.write(Buffer.of(port >> 8, port & 0xff));
        join(client, other);
      });
      await once(server.listen(port, "127.0.0.1"), "listening")
        .then(() => this.#servers.set(port, server), () => {});
    }
    return ports.filter((port) => !this.#servers.has(port));
  }
}
