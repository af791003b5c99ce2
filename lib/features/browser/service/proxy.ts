import { Buffer } from "node:buffer";
import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { CONNECT_MS, MAX_CONNECTIONS, MAX_HEADER_BYTES } from "../limits.ts";
import { hostOf, portOf, webAddress } from "../origin.ts";
import type { Gate } from "./gate.ts";
import { CANARY_HOST } from "./policies.ts";

const TLS_HANDSHAKE = 0x16;
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade)$/i;
const CHALLENGE = 'Basic realm="Pond"';
const SENTENCES = {
  blocked: "Pond blocked this origin. Its owner can grant it in the Browser tab.",
  unreachable: "Nothing answered at this address.",
};

/** For the commands of a contained agent, which learn of a block only from the proxy. */
interface ForCommands {
  blocked: string;
  onBlocked(): void;
}

/**
 * One browser context's only way out. Its password goes to Chrome over the pipe and nowhere else,
 * so another process that finds the port gets a challenge and has no effect on anything.
 */
export class Proxy {
  readonly credentials = { username: "pond", password: crypto.randomUUID() as string };
  /** It answers these itself, with no content. Known once it listens. */
  ownAddresses: string[] = [];
  /** Whether the browser has loaded one of them, with the password. */
  wasGreeted = false;
  #server = createServer({ maxHeaderSize: MAX_HEADER_BYTES, requestTimeout: 0, noDelay: true });
  #pool = new Agent({ keepAlive: true });
  #clients = new Set<Duplex>();
  #strangers = new Set<Duplex>();

  constructor(private gate: Gate, private forCommands?: ForCommands) {
    this.#server.keepAliveTimeout = 0;
    this.#server.on("connection", (client) => this.#accept(client));
    this.#server.on("request", (incoming, response) => this.#serve(incoming, response));
    this.#server.on("connect", (incoming, client, head) => this.#tunnel(incoming, client, head));
    this.#pool.createConnection = ({ host, port }, done) => {
      const url = new URL(`http://${host!.includes(":") ? `[${host}]` : host}:${port}`);
      gate.open(url).then((socket) => done!(socket ? null : new Error("Not opened"), socket!));
      // With no result, the pool waits for `done`.
      return undefined as never;
    };
  }

  /** Returns its address. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    const { port } = this.#server.address() as AddressInfo;
    this.ownAddresses = ["pond.invalid", `localhost:${port}`, `127.0.0.1:${port}`]
      .map((host) => `http://${host}/`);
    return `http://127.0.0.1:${port}`;
  }

  close(): void {
    this.#server.close();
    for (const client of [...this.#clients, ...this.#strangers]) client.destroy();
  }

  /** Silent strangers push out one another, and so cannot use up the browser's connections. */
  #accept(client: Duplex): void {
    if (this.#strangers.size >= MAX_CONNECTIONS) {
      const [oldest] = this.#strangers;
      this.#strangers.delete(oldest);
      oldest.destroy();
    }
    this.#strangers.add(client);
    client.on("error", () => client.destroy()).on("close", () => {
      this.#strangers.delete(client);
      this.#clients.delete(client);
    });
  }

  #isBrowser({ headers, socket }: IncomingMessage): boolean {
    const { username, password } = this.credentials;
    const expected = Buffer.from(`Basic ${btoa(`${username}:${password}`)}`);
    const given = Buffer.from(headers["proxy-authorization"] ?? "");
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return false;
    if (this.#strangers.delete(socket)) this.#clients.add(socket);
    return true;
  }

  #serve(incoming: IncomingMessage, response: ServerResponse): void {
    const url = webAddress(incoming.url!);
    if (!this.#isBrowser(incoming)) {
      response.writeHead(407, { "proxy-authenticate": CHALLENGE, connection: "close" }).end();
    } else if (url?.protocol !== "http:") response.writeHead(400).end();
    else if (this.ownAddresses.includes(`${url.origin}/`) || url.host === CANARY_HOST) {
      this.wasGreeted = true;
      response.writeHead(204).end();
    } else this.#forward(url, incoming, response);
  }

  #forward(url: URL, incoming: IncomingMessage, response: ServerResponse): void {
    const outgoing = request({
      agent: this.#pool,
      host: hostOf(url),
      port: portOf(url),
      method: incoming.method,
      path: incoming.url!.replace(/^http:\/\/[^/]*/, ""),
      headers: endToEnd(incoming.rawHeaders),
      maxHeaderSize: MAX_HEADER_BYTES,
    });
    const fail = () => {
      if (response.headersSent) return void response.destroy();
      const [status, sentence] = this.#failure(url);
      response.writeHead(status, { "content-type": "text/plain", "cache-control": "no-store" })
        .end(sentence);
      incoming.resume();
    };
    outgoing.on("response", (answer) => {
      answer.on("error", () => response.destroy());
      try {
        // From a server, this status would make Chrome forget the proxy's password.
        const status = answer.statusCode === 407 ? 502 : answer.statusCode!;
        response.sendDate = false;
        response.writeHead(status, endToEnd(answer.rawHeaders));
        if (!answer.headers["content-length"]) response.flushHeaders();
        answer.pipe(response);
      } catch {
        response.destroy();
      }
    });
    outgoing.on("error", () => {
      // A server may close an idle connection just as it is used again.
      const mayRepeat = outgoing.reusedSocket && incoming.method === "GET";
      if (mayRepeat && !response.headersSent && !response.destroyed) {
        this.#forward(url, incoming, response);
      } else fail();
    });
    response.on("close", () => response.writableFinished || outgoing.destroy());
    if (incoming.method === "GET") outgoing.end();
    else incoming.pipe(outgoing);
  }

  #failure(url: URL): [status: number, sentence: string] {
    const why = this.gate.failureOf(url.origin) ?? "unreachable";
    if (why !== "blocked" || !this.forCommands) return [502, SENTENCES[why]];
    this.forCommands.onBlocked();
    // A package manager would try a 502 again and again.
    return [403, this.forCommands.blocked];
  }

  /** Answers only once it knows, as any proxy does. */
  async #tunnelForCommand(target: string, client: Duplex): Promise<void> {
    const url = webAddress(`${target.endsWith(":80") ? "http" : "https"}://${target}`);
    const server = url && await this.gate.open(url);
    if (server && !client.destroyed) {
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      return join(client, server);
    }
    server?.destroy();
    const [status, sentence] = url ? this.#failure(url) : [400, "Bad Request"];
    client.end(`HTTP/1.1 ${status} ${sentence}\r\nContent-Length: 0\r\n\r\n`);
  }

  /** Carries https, WebSockets and TURN. Only its first byte tells which scheme it is for. */
  #tunnel(incoming: IncomingMessage, client: Duplex, head: Buffer): void {
    if (!this.#isBrowser(incoming) || head.length > 0) {
      const status = "407 Proxy Authentication Required";
      return void client.end(`HTTP/1.1 ${status}\r\nProxy-Authenticate: ${CHALLENGE}\r\n\r\n`);
    }
    if (this.forCommands) return void this.#tunnelForCommand(incoming.url!, client);
    const timer = setTimeout(() => client.destroy(), CONNECT_MS);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.once("data", async (first: Buffer) => {
      clearTimeout(timer);
      client.pause();
      const url = webAddress(`${first[0] === TLS_HANDSHAKE ? "https" : "http"}://${incoming.url}`);
      const server = url && await this.gate.open(url);
      if (!server || client.destroyed) return void [client, server].map((one) => one?.destroy());
      server.write(first);
      join(client, server);
    });
  }
}

function join(client: Duplex, server: Duplex): void {
  client.pipe(server).pipe(client);
  client.on("close", () => server.destroy());
  server.on("close", () => client.end(() => client.destroy()));
}

function endToEnd(rawHeaders: string[]): string[] {
  return rawHeaders.filter((_, index) => !HOP_BY_HOP.test(rawHeaders[index - index % 2]));
}
