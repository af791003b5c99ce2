import type { ServerResponse } from "node:http";
import { setImmediate } from "node:timers/promises";
import type { Clock } from "../lib/base/async/clock.ts";
import { toBase64 } from "../lib/protocol/wire/bytes.ts";
import { PING_MS } from "../lib/protocol/wire/limits.ts";
import { encodeEvent, type RelayEvent } from "../lib/protocol/wire/stream.ts";
import { PAGE, STREAM_LIFE_MS, STREAM_STALL_MS } from "./limits.ts";
import type { Store } from "./store/store.ts";

interface Cursor {
  writer: string;
  after: number;
  /** What was last said of the log's end. Saying it again would show an outsider each append. */
  told?: number | "denied";
}

export interface Subscription {
  inbox: string;
  groups: Map<string, Cursor>;
}

export interface ListenerContext {
  store: Store;
  clock: Clock;
  onError(error: unknown): void;
}

/**
 * One client's stream. A wake-up only marks a channel; what is sent is always read from the store,
 * a page at a time and no faster than the client takes it.
 */
export class Listener {
  readonly #changed = new Set<string>();
  readonly #expires: number;
  /** The last serial sent for each writer that has items waiting. */
  #sent = new Map<string, number>();
  #pumping = false;
  #closed = false;
  #cancelPing = () => {};

  constructor(
    readonly subscription: Subscription,
    private readonly response: ServerResponse,
    private readonly context: ListenerContext,
  ) {
    this.#expires = context.clock.now() + STREAM_LIFE_MS;
    response.once("close", () => this.close());
    this.#ping();
  }

  get channels(): string[] {
    return [this.subscription.inbox, ...this.subscription.groups.keys()];
  }

  wake(channel: string): void {
    this.#changed.add(channel);
    if (!this.#pumping) this.#pump();
  }

  /** Cuts the stream. Nothing is lost: items stay until they are acknowledged. */
  close(): void {
    this.#closed = true;
    this.#cancelPing();
    this.response.destroy();
  }

  #ping(): void {
    const { clock } = this.context;
    if (clock.now() >= this.#expires) return this.close();
    this.response.write(encodeEvent({ type: "ping" }));
    this.#cancelPing = clock.after(PING_MS, () => this.#ping());
  }

  async #pump(): Promise<void> {
    this.#pumping = true;
    try {
      // A channel that is marked again goes to the back of the set, so channels take turns.
      for (const channel of this.#changed) {
        if (this.#closed) return;
        this.#changed.delete(channel);
        const isInbox = channel === this.subscription.inbox;
        if (await (isInbox ? this.#sendItems(channel) : this.#sendEntries(channel))) {
          this.#changed.add(channel);
          await setImmediate();
        }
      }
    } catch (error) {
      if (!this.#closed) this.context.onError(error);
      this.close();
    } finally {
      this.#pumping = false;
    }
  }

  /** Sends one page from each writer. Resolves to whether there may be more. */
  async #sendItems(inbox: string): Promise<boolean> {
    const { inboxes } = this.context.store;
    const sent = new Map<string, number>();
    let more = false;
    for (const { writer, serial } of await inboxes.waiting(inbox)) {
      const after = this.#sent.get(writer) ?? 0;
      const items = serial > after && !this.#closed ? await inboxes.read(inbox, writer, after) : [];
      sent.set(writer, items.at(-1)?.serial ?? after);
      more ||= items.length === PAGE;
      await this.#send(items.map(({ body }) => ({ type: "item", writer, item: toBase64(body) })));
    }
    this.#sent = sent;
    return more;
  }

  async #sendEntries(group: string): Promise<boolean> {
    const cursor = this.subscription.groups.get(group)!;
    const page = await this.context.store.logs.read(group, cursor.writer, cursor.after);
    if (!page) {
      if (cursor.told !== "denied") await this.#send([{ type: "denied", group }]);
      cursor.told = "denied";
      return false;
    }
    const { entries, head } = page;
    const events = entries.map(({ body }): RelayEvent => ({
      type: "entry",
      group,
      entry: toBase64(body),
    }));
    cursor.after = entries.at(-1)?.place ?? cursor.after;
    const more = entries.length === PAGE && cursor.after < head;
    if (!more && cursor.told !== head) {
      events.push({ type: "head", group, position: head });
      cursor.told = head;
    }
    await this.#send(events);
    return more;
  }

  async #send(events: RelayEvent[]): Promise<void> {
    const { response } = this;
    if (this.#closed || events.length === 0) return;
    if (response.write(events.map(encodeEvent).join(""))) return;
    const cancel = this.context.clock.after(STREAM_STALL_MS, () => this.close());
    const { promise, resolve } = Promise.withResolvers<void>();
    response.on("drain", resolve).on("close", resolve);
    await promise;
    response.off("drain", resolve).off("close", resolve);
    cancel();
  }
}
