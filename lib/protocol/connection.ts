import type { Duplex } from "node:stream";
import { MAX_MESSAGE_BYTES } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { answerWith, type Handler } from "./answer.ts";
import { Channel, type PushedEvent } from "./channel.ts";
import { LineSplitter } from "./lines.ts";
import type { McpSession } from "./mcp.ts";
import { MAX_MCP_LINE_BYTES, MCP_ENDS, MCP_FOLLOWS } from "./mcp_wire.ts";
import { parseHello, parseRequest } from "./messages.ts";
import { refusal, REFUSALS } from "./refusals.ts";

const HELLO_TIMEOUT_MS = 30_000;
const LINGER_MS = 1000;
/** A caller that leaves this much unread is dropped. */
const MAX_UNREAD_BYTES = 64 * 1024 * 1024;

/** For a caller that turns to MCP. It throws to refuse. */
type OpenMcp = (write: (line: string) => void) => Pick<McpSession, "receive">;

/** Serves a caller that is not trusted: its handshake comes first, and each line is checked. */
export class Connection {
  #closed = new AbortController();
  #channel: Channel;

  constructor(readonly socket: Duplex, handle: Handler, openMcp?: OpenMcp) {
    const write = (line: string) => {
      if (socket.writableLength > MAX_UNREAD_BYTES) socket.destroy();
      else if (socket.writable) socket.write(`${line}\n`);
    };
    const channel = this.#channel = new Channel(
      { write, close: () => socket.destroy() },
      { lost: REFUSALS["daemon-lost"], answer: answerWith(handle) },
    );
    const lines = new LineSplitter(MAX_MESSAGE_BYTES);
    const helloTimer = setTimeout(() => socket.destroy(), HELLO_TIMEOUT_MS);
    let take = (line: string): unknown => {
      channel.receive(parseHello(line));
      clearTimeout(helloTimer);
      take = takeRequest;
      return channel.greet();
    };
    const takeRequest = (line: string) => {
      if (line !== MCP_FOLLOWS || !openMcp) return channel.receive(parseRequest(line));
      const session = openMcp(write);
      write(MCP_FOLLOWS);
      lines.maxBytes = MAX_MCP_LINE_BYTES;
      take = (line) =>
        line === MCP_ENDS ? socket.end(() => socket.destroy()) : session.receive(line);
    };
    socket.on("error", () => socket.destroy());
    socket.on("close", () => {
      clearTimeout(helloTimer);
      channel.close();
      this.#closed.abort();
    });
    socket.on("data", (chunk: Uint8Array) => {
      if (socket.writableEnded) return;
      try {
        for (const line of lines.push(chunk)) take(line);
      } catch (error) {
        this.refuse(error instanceof Refusal ? error : refusal("message-too-large"));
      }
    });
  }

  /** Aborts when the caller has gone. */
  get signal(): AbortSignal {
    return this.#closed.signal;
  }

  send<Event extends PushedEvent>(event: Event): void {
    this.#channel.send(event);
  }

  /** Says why, and closes. */
  refuse({ failure }: Refusal): void {
    this.#channel.send({ id: null, error: failure });
    this.socket.end();
    setTimeout(() => this.socket.destroy(), LINGER_MS);
  }
}
