import type { Duplex } from "node:stream";
import type { LinkArgs, LinkName, LinkResult } from "../lib/features/computer/link.ts";
import { LineSplitter } from "../lib/protocol/lines.ts";
import { type Hello, PROTOCOL, type Reply } from "../lib/apps/daemon/api.ts";
import { MAX_MESSAGE_BYTES } from "../lib/base/limits.ts";
import { Refusal } from "../lib/core/refusals.ts";
import { VERSION } from "../lib/base/version.ts";

type Asked<Name extends LinkName> = Omit<LinkArgs<Name>, "ask">;

/** The helper's end of its link to the daemon. */
export class Link {
  #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #nextId = 1;

  /** `isDaemon` is asked at every reply, since a socket can be handed to another process. */
  constructor(private socket: Duplex, isDaemon: () => boolean) {
    const lines = new LineSplitter(MAX_MESSAGE_BYTES);
    socket.on("error", () => socket.destroy());
    socket.on("data", (chunk: Uint8Array) => {
      try {
        if (!isDaemon()) throw new Refusal("computer-lost");
        for (const line of lines.push(chunk)) this.#receive(JSON.parse(line));
      } catch {
        socket.destroy();
      }
    });
    socket.on("close", () => {
      for (const { reject } of this.#waiting.values()) reject(new Refusal("computer-lost"));
    });
    this.#send({ pond: PROTOCOL, version: VERSION });
  }

  call<Name extends LinkName>(command: Name, args: LinkArgs<Name>): Promise<LinkResult<Name>> {
    if (this.socket.destroyed) return Promise.reject(new Refusal("computer-lost"));
    const [id, reply] = [this.#nextId++, Promise.withResolvers()];
    this.#waiting.set(id, reply);
    this.#send({ id, command, args });
    return reply.promise as Promise<LinkResult<Name>>;
  }

  tell<Name extends LinkName>(command: Name, args: LinkArgs<Name>): void {
    this.#send({ command, args });
  }

  /** Resolves if the owner allows it. The sheet is withdrawn when `signal` aborts. */
  async ask<Name extends "access" | "confirm">(
    command: Name,
    args: Asked<Name>,
    signal: AbortSignal,
  ): Promise<void> {
    signal.throwIfAborted();
    const ask = this.#nextId++;
    const withdraw = () => this.tell("withdraw", { ask });
    signal.addEventListener("abort", withdraw);
    try {
      await this.call(command, { ...args, ask } as LinkArgs<Name>);
    } finally {
      signal.removeEventListener("abort", withdraw);
      signal.throwIfAborted();
    }
  }

  #send(message: unknown): void {
    if (this.socket.writable) this.socket.write(`${JSON.stringify(message)}\n`);
  }

  #receive(message: Hello | Reply): void {
    if ("pond" in message) return;
    const waiting = this.#waiting.get(message.id!);
    this.#waiting.delete(message.id!);
    if ("result" in message) waiting?.resolve(message.result);
    else waiting?.reject(new Refusal(message.error));
  }
}
