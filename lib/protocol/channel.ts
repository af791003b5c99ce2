/** Calls in both directions between the daemon and one of its services, one JSON value a line. */
import type { Duplex } from "node:stream";
import { failureOf } from "./connection.ts";
import { LineSplitter } from "./lines.ts";
import type { Failure } from "../apps/daemon/api.ts";
import { Refusal, type RefusalCode } from "../core/refusals.ts";
import { VERSION } from "../base/version.ts";

const MAX_LINE_BYTES = 32 * 1024 * 1024;

type Methods<Remote> = { [Name in keyof Remote]: (...args: never[]) => unknown };

type Message =
  | { pond: number; version: string }
  | { id: number; method: string; args: unknown[] }
  | { id: number; result: unknown }
  | { id: number; error: Failure };

interface Side {
  /** After an upgrade the two sides can be of different releases, and this must be the same. */
  protocol: number;
  methods: object;
  /** How a call fails when the other side has gone. */
  lost?: RefusalCode;
}

export class Channel<Remote extends Methods<Remote>> {
  /** Resolves when either side has gone. */
  readonly closed: Promise<void>;
  #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #nextId = 0;
  #end: Refusal;

  constructor(private socket: Duplex, private side: Side) {
    this.#end = new Refusal(side.lost ?? "service-lost");
    const lines = new LineSplitter(MAX_LINE_BYTES);
    socket.on("data", (chunk: Uint8Array) => {
      try {
        for (const line of lines.push(chunk)) this.#receive(JSON.parse(line));
      } catch {
        this.close();
      }
    });
    for (const event of ["end", "error"]) socket.on(event, () => this.close());
    this.closed = new Promise<void>((resolve) => socket.on("close", resolve)).then(() => {
      for (const { reject } of this.#waiting.values()) reject(this.#end);
    });
    this.#send({ pond: side.protocol, version: VERSION });
  }

  /** Rejects with the other side's `Refusal`. */
  call<Name extends keyof Remote & string>(
    method: Name,
    ...args: Parameters<Remote[Name]>
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    if (this.socket.destroyed) return Promise.reject(this.#end);
    const reply = Promise.withResolvers<unknown>();
    this.#waiting.set(this.#nextId, reply);
    this.#send({ id: this.#nextId++, method, args });
    return reply.promise as Promise<Awaited<ReturnType<Remote[Name]>>>;
  }

  /** A call whose outcome does not matter. */
  tell<Name extends keyof Remote & string>(method: Name, ...args: Parameters<Remote[Name]>): void {
    this.call(method, ...args).catch(() => {});
  }

  close(): void {
    this.socket.destroy();
  }

  #send(message: Message): void {
    if (this.socket.writable) this.socket.write(`${JSON.stringify(message)}\n`);
  }

  #receive(message: Message): void {
    if (this.socket.destroyed) return;
    if ("pond" in message) {
      if (message.pond === this.side.protocol) return;
      this.#end = new Refusal("service-upgraded");
      this.close();
    } else if ("method" in message) {
      const { id, method, args } = message;
      const methods = this.side.methods as Record<string, (...args: unknown[]) => unknown>;
      Promise.try(() => {
        if (!Object.hasOwn(methods, method)) throw new Refusal("service-upgraded");
        return methods[method](...args);
      }).then(
        (result) => this.#send({ id, result: result ?? null }),
        (error) => this.#send({ id, error: failureOf(error) }),
      );
    } else {
      const waiting = this.#waiting.get(message.id);
      this.#waiting.delete(message.id);
      if ("result" in message) waiting?.resolve(message.result);
      else waiting?.reject(new Refusal(message.error));
    }
  }
}
