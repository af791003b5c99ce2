import type { Duplex } from "node:stream";
import { MAX_MESSAGE_BYTES } from "../base/limits.ts";
import { logFault } from "../base/log.ts";
import { Refusal } from "../core/refusals.ts";
import { VERSION } from "../base/version.ts";
import { LineSplitter } from "./lines.ts";
import { parseHello, parseRequest } from "./messages.ts";
import {
  type Event,
  type Failure,
  type Hello,
  PROTOCOL,
  type Reply,
  type Request,
} from "../apps/daemon/api.ts";

const HELLO_TIMEOUT_MS = 30_000;
const LINGER_MS = 1000;
/** A caller that leaves this much unread is dropped. */
const MAX_UNREAD_BYTES = 64 * 1024 * 1024;

/** The daemon's side of one caller's socket: the handshake, the limits and the replies. */
export class Connection {
  #closed = new AbortController();

  constructor(readonly socket: Duplex, private answer: (request: Request) => Promise<unknown>) {
    const lines = new LineSplitter(MAX_MESSAGE_BYTES);
    const helloTimer = setTimeout(() => socket.destroy(), HELLO_TIMEOUT_MS);
    let greeted = false;
    socket.on("error", () => socket.destroy());
    socket.on("close", () => {
      clearTimeout(helloTimer);
      this.#closed.abort();
    });
    socket.on("data", (chunk: Uint8Array) => {
      if (socket.writableEnded) return;
      try {
        for (const line of lines.push(chunk)) {
          const request = greeted ? parseRequest(line) : parseHello(line);
          if ("command" in request) this.#serve(request);
          else {
            greeted = true;
            clearTimeout(helloTimer);
            this.send({ pond: PROTOCOL, version: VERSION });
          }
        }
      } catch (error) {
        this.refuse(error instanceof Refusal ? error : new Refusal("message-too-large"));
      }
    });
  }

  /** Aborts when the caller has gone. */
  get signal(): AbortSignal {
    return this.#closed.signal;
  }

  send(message: Hello | Reply | Event): void {
    if (this.socket.writableLength > MAX_UNREAD_BYTES) this.socket.destroy();
    else if (this.socket.writable) this.socket.write(`${JSON.stringify(message)}\n`);
  }

  /** Says why, and closes. */
  refuse({ failure }: Refusal): void {
    this.send({ id: null, error: failure });
    this.socket.end();
    setTimeout(() => this.socket.destroy(), LINGER_MS);
  }

  async #serve(request: Request): Promise<void> {
    const { id } = request;
    try {
      const result = await this.answer(request) ?? null;
      if (id !== undefined) this.send({ id, result });
    } catch (error) {
      const failure = failureOf(error);
      if (id !== undefined) this.send({ id, error: failure });
    }
  }
}

export function failureOf(error: unknown): Failure {
  if (error instanceof Refusal) return error.failure;
  logFault("a request", error);
  return new Refusal("internal").failure;
}
