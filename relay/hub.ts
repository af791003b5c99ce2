import type { ServerResponse } from "node:http";
import { MAX_STREAMS_PER_INBOX } from "./limits.ts";
import { Listener, type ListenerContext, type Subscription } from "./listener.ts";

/** The open streams, by the inboxes and groups that wake them. */
export class Hub {
  readonly #channels = new Map<string, Set<Listener>>();
  #closed = false;

  constructor(private readonly context: ListenerContext) {
    context.store.database.watch((changed) => {
      for (const channel of changed === undefined ? this.#channels.keys() : [changed]) {
        for (const listener of this.#channels.get(channel) ?? []) listener.wake(channel);
      }
    });
  }

  /** Streams to `response`. An inbox's oldest stream makes way, since it is most likely dead. */
  listen(subscription: Subscription, response: ServerResponse): void {
    if (this.#closed || response.destroyed || response.socket?.destroyed !== false) {
      return void response.destroy();
    }
    const others = [...this.#channels.get(subscription.inbox) ?? []];
    for (const old of others.toReversed().slice(MAX_STREAMS_PER_INBOX - 1)) old.close();
    response.writeHead(200, {
      "content-type": "text/event-stream",
      "cache-control": "no-store",
      "x-accel-buffering": "no",
    });
    const listener = new Listener(subscription, response, this.context);
    response.once("close", () => this.#forget(listener));
    for (const channel of listener.channels) {
      this.#channels.set(channel, (this.#channels.get(channel) ?? new Set()).add(listener));
      listener.wake(channel);
    }
  }

  close(): void {
    this.#closed = true;
    for (const listeners of this.#channels.values()) listeners.forEach((each) => each.close());
  }

  #forget(listener: Listener): void {
    for (const channel of listener.channels) {
      const listeners = this.#channels.get(channel);
      listeners?.delete(listener);
      if (listeners?.size === 0) this.#channels.delete(channel);
    }
  }
}
