import type { Duplex } from "node:stream";
import { MAX_MESSAGE_BYTES } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { answerWith, type Handler } from "./answer.ts";
import { Channel, type PushedEvent } from "./channel.ts";
import { LineSplitter } from "./lines.ts";
import { parseHello, parseRequest } from "./messages.ts";
import { refusal, REFUSALS } from "./refusals.ts";

const HELLO_TIMEOUT_MS = 30_000;
const LINGER_MS = 1000;
/** A caller that leaves this much unread is dropped. */
const MAX_UNREAD_BYTES = 64 * 1024 * 1024;

/** Serves a caller that is not trusted: its handshake comes first, and each line is checked. */
export class Connection {
  #closed = new AbortController();
  #channel: Channel;

  constructor(readonly socket: Duplex, handle: Handler) {
    const channel = this.#channel = new Channel({
      write(line) {
        if (socket.writableLength > MAX_UNREAD_BYTES) socket.destroy();
        else if (socket.writable) socket.write(`${line}\n`);
      },
      close: () => socket.destroy(),
    }, { lost: REFUSALS["daemon-lost"], answer: answerWith(handle) });
    const lines = new LineSplitter(MAX_MESSAGE_BYTES);
    const helloTimer = setTimeout(() => socket.destroy(), HELLO_TIMEOUT_MS);
    let greeted = false;
    socket.on("error", () => socket.destroy());
    socket.on("close", () => {
      clearTimeout(helloTimer);
      channel.close();
      this.#closed.abort();
    });
    socket.on("data", (chunk: Uint8Array) => {
      if (socket.writableEnded) return;
      try {
        for (const line of lines.push(chunk)) {
          channel.receive(greeted ? parseRequest(line) : parseHello(line));
          if (greeted) continue;
          greeted = true;
          clearTimeout(helloTimer);
          channel.greet();
        }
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
