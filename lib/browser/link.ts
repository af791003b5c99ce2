/** Calls in both directions over the socket between the daemon and the browser service. */
import type { Duplex } from "node:stream";
import { failureOf } from "../ipc/connection.ts";
import { LineSplitter } from "../ipc/lines.ts";
import type { Hello, Reply, Request } from "../ipc/protocol.ts";
import { MAX_MESSAGE_BYTES } from "../limits.ts";
import { Refusal } from "../refusals.ts";
import { VERSION } from "../version.ts";
import { LINK_PROTOCOL } from "./link_protocol.ts";

type Calls<Side> = { [Name in keyof Side]: (args: never) => unknown };

export class Link<Theirs extends Calls<Theirs>, Ours extends Calls<Ours>> {
  /** Rejects unless the other side speaks the same protocol. */
  readonly greeted: Promise<void>;
  readonly closed: Promise<void>;
  #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;

  constructor(private socket: Duplex, private ours: Ours) {
    const lines = new LineSplitter(MAX_MESSAGE_BYTES);
    const greeting = Promise.withResolvers<void>();
    let isGreeted = false;
    this.greeted = greeting.promise;
    this.closed = new Promise((resolve) => socket.on("close", () => resolve()));
    this.closed.then(() => {
      greeting.reject(new Refusal("browser-not-started"));
      for (const { reject } of this.#waiting.values()) reject(new Refusal("browser-lost"));
    });
    for (const event of ["error", "end"]) socket.on(event, () => this.close());
    socket.on("data", (chunk: Uint8Array) => {
      try {
        for (const message of lines.push(chunk).map((line) => JSON.parse(line))) {
          if (isGreeted) this.#receive(message);
          else if (message.pond !== LINK_PROTOCOL) throw new Refusal("browser-outdated");
          else {
            isGreeted = true;
            greeting.resolve();
          }
        }
      } catch (error) {
        greeting.reject(error instanceof Refusal ? error : new Refusal("browser-not-started"));
        this.close();
      }
    });
    this.#send({ pond: LINK_PROTOCOL, version: VERSION });
  }

  /** Rejects with the other side's `Refusal`. */
  async call<Name extends keyof Theirs & string>(
    command: Name,
    args: Parameters<Theirs[Name]>[0],
  ): Promise<Awaited<ReturnType<Theirs[Name]>>> {
    if (this.socket.destroyed) throw new Refusal("browser-lost");
    const id = ++this.#lastId;
    const reply = Promise.withResolvers<unknown>();
    this.#send({ id, command, args });
    this.#waiting.set(id, reply);
    return await reply.promise as Awaited<ReturnType<Theirs[Name]>>;
  }

  /** A call whose outcome does not matter, since it fails only when the link has closed. */
  tell<Name extends keyof Theirs & string>(command: Name, args: Parameters<Theirs[Name]>[0]): void {
    this.call(command, args).catch(() => {});
  }

  close(): void {
    this.socket.destroy();
  }

  #send(message: Hello | Request | Reply): void {
    const line = new TextEncoder().encode(`${JSON.stringify(message)}\n`);
    if (line.length > MAX_MESSAGE_BYTES) throw new Refusal("message-too-large");
    if (this.socket.writable) this.socket.write(line);
  }

  #receive(message: Request | Reply): void {
    if ("command" in message) return void this.#serve(message);
    const waiting = this.#waiting.get(message.id!);
    this.#waiting.delete(message.id!);
    if ("error" in message) waiting?.reject(new Refusal(message.error));
    else waiting?.resolve(message.result);
  }

  async #serve({ id, command, args }: Request): Promise<void> {
    try {
      if (!Object.hasOwn(this.ours, command)) throw new Refusal("browser-outdated");
      const result = await this.ours[command as keyof Ours](args as never) ?? null;
      this.#send({ id: id!, result });
    } catch (error) {
      this.#send({ id: id!, error: failureOf(error) });
    }
  }
}
