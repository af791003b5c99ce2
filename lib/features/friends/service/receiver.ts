import { tryBase64, WireError } from "../../../protocol/wire/bytes.ts";
import { itemDigest } from "../../../protocol/wire/item.ts";
import { Refusal } from "../../../protocol/wire/requests.ts";
import type { RelayEvent } from "../../../protocol/wire/stream.ts";
import { type Change, EVENTS, lengthOf } from "./change.ts";
import { followLog, isBroken, newTip, type Tip } from "./follow_log.ts";
import { closeExpiredInvites } from "./friendships.ts";
import type { Journal } from "./journal.ts";
import { IDLE, Lane, retryDelay } from "./lane.ts";
import { MAX_EVENTS, RECEIVE_BATCH, STEADY_MS } from "./limits.ts";
import type { RelayApi } from "./relay_api.ts";
import type { Taken } from "./settler.ts";
import type { Group, State } from "./state.ts";
import { takeItem } from "./take_item.ts";
import { type Connection, FriendsError } from "./types.ts";

interface ReceiverContext {
  journal: Journal;
  api: RelayApi;
  /** Tells the relay who may write to our inbox. */
  register(): Promise<void>;
  settle(taken: Taken[]): void;
  /** A new stream is open, perhaps after the relay lost something. */
  onStream(afterFailure: boolean): void;
  onStatus(): void;
}

/** Keeps one stream open to the relay, and saves what it brings a batch at a time. */
export class Receiver {
  connection: Connection = { state: "connecting" };
  readonly #lane: Lane;
  #tips = new Map<string, Tip>();
  #stream = new AbortController();
  #subscribed = "";
  #stopped = false;
  #repairs = 0;
  #cancelRepair?: () => void;
  #roomMade = () => {};

  constructor(private readonly context: ReceiverContext) {
    this.#lane = new Lane(() => this.#listen(), context.journal.clock);
  }

  tipOf(group: Group): Tip | undefined {
    return this.#tips.get(tipKey(group));
  }

  /** The saved state changed. */
  wake(): void {
    if (subscriptionOf(this.context.journal.state) !== this.#subscribed) this.#stream.abort();
    this.#roomMade();
  }

  retry(): void {
    this.#lane.retry();
  }

  stop(): Promise<void> {
    this.#stopped = true;
    this.#stream.abort();
    this.#roomMade();
    return this.#lane.stop();
  }

  async #listen(): Promise<number> {
    const { journal, api, register, onStream } = this.context;
    const started = journal.clock.now();
    let opened = false;
    try {
      await register();
      if (this.#stopped) return IDLE;
      const { groups } = journal.state;
      const { signal } = this.#stream = new AbortController();
      this.#subscribed = subscriptionOf(journal.state);
      this.#tips = new Map(groups.map((group) => [tipKey(group), newTip(group)]));
      const cursors = groups.map(({ id, token, position }) => ({
        group: id,
        token,
        after: position,
      }));
      for await (const events of api.listen({ groups: cursors }, signal)) {
        if (!opened) onStream(this.connection.state !== "online");
        // The first ping opens the stream. One that comes alone later says that nothing waits.
        const idle = opened && events.every(({ type }) => type === "ping");
        opened = true;
        this.#set({ state: "online" });
        const news = events.filter(({ type }) => type !== "ping");
        while (news.length > 0 && await this.#hasRoom(signal)) {
          await this.#take(news.splice(0, RECEIVE_BATCH));
        }
        if (idle && journal.state.invites.length > 0) await journal.change(closeExpiredInvites);
      }
      return 0;
    } catch (error) {
      this.#tips = new Map();
      if (!this.#stopped) this.#set({ state: "offline", reason: reasonOf(error) });
      if (opened && journal.clock.now() - started > STEADY_MS) return retryDelay(0);
      throw error;
    } finally {
      this.#cancelRepair?.();
      this.#cancelRepair = undefined;
    }
  }

  /** Waits while the app is too far behind. The relay keeps the rest meanwhile. */
  async #hasRoom(signal: AbortSignal): Promise<boolean> {
    while (!signal.aborted && lengthOf(this.context.journal.state, EVENTS) >= MAX_EVENTS) {
      await new Promise<void>((resolve) => this.#roomMade = resolve);
    }
    return !signal.aborted;
  }

  async #take(events: RelayEvent[]): Promise<void> {
    const { journal, settle } = this.context;
    const taken: Taken[] = [];
    await journal.change(async (change) => {
      // Another receiver may have started from the saved positions while this waited its turn.
      if (this.#stopped) return;
      const tips = structuredClone(this.#tips);
      change.onSaved.push(() => this.#tips = tips);
      for (const event of events) {
        if (event.type === "item") taken.push(...await this.#takeItem(change, event));
        if (!("group" in event)) continue;
        const group = change.state.groups.find(({ id }) => id === event.group);
        const tip = group && tips.get(tipKey(group));
        if (tip) await followLog(change, journal.identity, { group, tip }, event);
      }
    });
    this.#planRepair();
    settle(taken);
  }

  async #takeItem(change: Change, event: { writer: string; item: string }): Promise<Taken[]> {
    const { writer } = event;
    const sealed = tryBase64(event.item);
    if (!sealed) {
      change.report("forged");
      return [];
    }
    const reply = await takeItem(change, this.context.journal, writer, sealed);
    return [{ name: { writer, digest: itemDigest(sealed) }, reply }];
  }

  /** A broken chain is asked for again, ever more slowly while it stays broken. */
  #planRepair(): void {
    const tips = [...this.#tips.values()];
    if (tips.every(({ status }) => status === "ready")) this.#repairs = 0;
    if (this.#cancelRepair || !tips.some(isBroken)) return;
    const delay = retryDelay(this.#repairs++);
    this.#cancelRepair = this.context.journal.clock.after(delay, () => this.#stream.abort());
  }

  #set(connection: Connection): void {
    if (JSON.stringify(connection) === JSON.stringify(this.connection)) return;
    this.connection = connection;
    this.context.onStatus();
  }
}

/** Changes with every welcome, so that a tip does not outlive the position that it started from. */
function tipKey({ queue, welcomes }: Group): string {
  return `${queue} ${welcomes}`;
}

function subscriptionOf({ groups }: State): string {
  return groups.map(tipKey).join();
}

function reasonOf(error: unknown): string {
  const known = [FriendsError, Refusal, WireError].some((kind) => error instanceof kind);
  return known
    ? (error as Error).message
    : "Pond could not save what arrived. Check the disk, and that the keyring is unlocked.";
}
