/**
 * A caller's side of the daemon's socket. Every command and hook loads this, so it uses neither
 * `setTimeout` nor streams: Deno takes as long to load those two as it takes to start.
 */
import { Queue } from "../base/async/queue.ts";
import { chunksOf, writeAll } from "../base/async/transfer.ts";
import type { Home } from "../os/home.ts";
import { MAX_MESSAGE_BYTES } from "../base/limits.ts";
import { Refusal } from "../core/refusals.ts";
import { VERSION } from "../base/version.ts";
import { LineSplitter } from "./lines.ts";
import {
  type Args,
  type CommandName,
  type Hello,
  PROTOCOL,
  type Reply,
  type Result,
} from "../apps/daemon/api.ts";

const HELLO_TIMEOUT_MS = 20_000;
const MAX_REPLY_BYTES = 256 * 1024 * 1024;
const HELLO_ID = 0;

export class Client {
  /** Resolves when the daemon's end has closed. */
  readonly closed: Promise<void>;
  #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #nextId = HELLO_ID + 1;
  #writes = new Queue();
  #end?: Refusal;

  private constructor(private socket: Deno.Conn) {
    this.closed = this.#read();
  }

  /** Null when no daemon listens. */
  static async connect(home: Home): Promise<Client | null> {
    const socket = await Deno.connect({ transport: "unix", path: home.socket }).catch((error) => {
      if (error instanceof Deno.errors.NotCapable) throw error;
    });
    if (!socket) return null;
    const client = new Client(socket);
    const greeting = client.#exchange(HELLO_ID, { pond: PROTOCOL, version: VERSION });
    AbortSignal.timeout(HELLO_TIMEOUT_MS).addEventListener("abort", () => {
      client.#waiting.get(HELLO_ID)?.reject(new Refusal("daemon-silent"));
    });
    if ((await greeting as Hello).pond !== PROTOCOL) throw new Refusal("wrong-protocol");
    return client;
  }

  /** Rejects with the daemon's `Refusal`. */
  call<Name extends CommandName>(command: Name, args: Args<Name>): Promise<Result<Name>> {
    const id = this.#nextId++;
    return this.#exchange(id, { id, command, args }) as Promise<Result<Name>>;
  }

  close(): void {
    this.socket[Symbol.dispose]();
  }

  #exchange(id: number, message: unknown): Promise<unknown> {
    if (this.#end) return Promise.reject(this.#end);
    const bytes = new TextEncoder().encode(`${JSON.stringify(message)}\n`);
    if (bytes.length > MAX_MESSAGE_BYTES) return Promise.reject(new Refusal("message-too-large"));
    const reply = Promise.withResolvers();
    this.#waiting.set(id, reply);
    // If the write fails the read ends too, and that rejects the reply.
    this.#writes.run(() => writeAll(this.socket, bytes)).catch(() => {});
    return reply.promise;
  }

  async #read(): Promise<void> {
    const lines = new LineSplitter(MAX_REPLY_BYTES);
    let why = new Refusal("daemon-lost");
    try {
      for await (const chunk of chunksOf(this.socket)) {
        for (const line of lines.push(chunk)) {
          const message: Hello | Reply = JSON.parse(line);
          const reply = "pond" in message ? { id: HELLO_ID, result: message } : message;
          const waiting = this.#waiting.get(reply.id!);
          this.#waiting.delete(reply.id!);
          if ("result" in reply) waiting?.resolve(reply.result);
          else if (waiting) waiting.reject(new Refusal(reply.error));
          else why = new Refusal(reply.error);
        }
      }
    } catch {
      // However the socket broke, those who wait are told below.
    }
    this.#end = why;
    this.close();
    for (const { reject } of this.#waiting.values()) reject(why);
  }
}
