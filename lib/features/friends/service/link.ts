import { INVITE_MS } from "../../../protocol/wire/limits.ts";
import type { ItemName } from "../../../protocol/wire/requests.ts";
import type { Tip } from "./follow_log.ts";
import { FriendSender } from "./friend_sender.ts";
import { expire } from "./friendships.ts";
import { GroupSender } from "./group_sender.ts";
import { sendHeads } from "./heads.ts";
import type { Journal } from "./journal.ts";
import { IDLE, Lane } from "./lane.ts";
import { UPKEEP_MS } from "./limits.ts";
import { Receiver } from "./receiver.ts";
import { RelayApi } from "./relay_api.ts";
import { Settler } from "./settler.ts";
import { type Friend, type Group, writersOf } from "./state.ts";
import type { Connection } from "./types.ts";

export interface RelaySettings {
  address: string;
  /** For a relay that asks for one before it creates an inbox. */
  secret?: string;
  /**
   * The owner confirmed that a new address is the same relay. Whoever answers there is shown this
   * Pond's tokens, and could use them at the old one.
   */
  moved?: boolean;
}

/** Everything that runs while Friends is connected. It follows the journal and owns no state. */
export class Link {
  readonly api: RelayApi;
  readonly #friends = new Map<string, FriendSender>();
  readonly #groups = new Map<string, GroupSender>();
  readonly #receiver: Receiver;
  readonly #settler: Settler;
  readonly #registrar: Lane;
  readonly #upkeep: Lane;
  readonly #unwatch: () => void;
  readonly #stopping = new Set<Promise<unknown>>();
  /** The writers that the relay last confirmed. */
  #registered = { revision: -1, writers: [] as string[] };

  constructor(
    private readonly journal: Journal,
    private readonly settings: RelaySettings,
    private readonly onStatus: () => void,
  ) {
    const api = this.api = new RelayApi(settings.address, journal.identity, journal.clock);
    this.#receiver = new Receiver({
      journal,
      api,
      onStatus,
      register: () => this.register(),
      settle: (taken) => this.#settler.add(taken),
      onStream: (afterFailure) => this.#resume(afterFailure),
    });
    this.#settler = new Settler({
      delete: (items) => this.#delete(items),
      reply: ({ queue, action }) => this.#friends.get(queue)?.reply(action),
    }, journal.clock);
    this.#registrar = new Lane(() => this.#keepRegistered(), journal.clock);
    this.#upkeep = new Lane(() => this.#keepUp(), journal.clock);
    this.#unwatch = journal.watch(() => this.#follow());
    this.#follow();
  }

  get connection(): Connection {
    return this.#receiver.connection;
  }

  tipOf(group: Group): Tip | undefined {
    return this.#receiver.tipOf(group);
  }

  isRefused(friend: Friend): boolean {
    return this.#friends.get(friend.queue)?.refused ?? false;
  }

  /** Tells the relay who may write to our inbox, creating the inbox if need be. */
  async register(): Promise<void> {
    const { state, clock } = this.journal;
    const writers = writersOf(state).map(({ writer, expires }) => ({
      writer,
      ttl: expires && Math.min(INVITE_MS, Math.max(0, expires - clock.now())),
    }));
    const { revision } = state;
    await this.api.register({ revision, writers, secret: this.settings.secret });
    if (revision >= this.#registered.revision) {
      this.#registered = { revision, writers: writers.map(({ writer }) => writer) };
    }
    for (const { lane } of this.#friends.values()) lane.wake();
  }

  retry(): void {
    this.api.dropConnections();
    this.#receiver.retry();
  }

  async stop(): Promise<void> {
    this.#unwatch();
    const senders = [this.#settler, ...this.#friends.values(), ...this.#groups.values()];
    const lanes = [this.#receiver, this.#registrar, this.#upkeep, ...senders.map((s) => s.lane)];
    const stopped = lanes.map((lane) => lane.stop());
    this.api.close();
    await Promise.all([...stopped, ...this.#stopping]);
  }

  #follow(): void {
    const { journal, api, onStatus } = this;
    const isRegistered = (writer: string) => this.#registered.writers.includes(writer);
    this.#match(this.#friends, journal.state.friends, (queue) => {
      return new FriendSender(queue, { journal, api, isRegistered, onStatus });
    });
    this.#match(this.#groups, journal.state.groups, (queue) => {
      return new GroupSender(queue, { journal, api, tipOf: (group) => this.tipOf(group) });
    });
    this.#registrar.wake();
    this.#receiver.wake();
  }

  /** Keeps one sender, awake, for each of `owners`. */
  #match<Sender extends { lane: Lane }>(
    senders: Map<string, Sender>,
    owners: { queue: string }[],
    create: (queue: string) => Sender,
  ): void {
    for (const [queue, { lane }] of senders) {
      if (owners.some((owner) => owner.queue === queue)) continue;
      senders.delete(queue);
      const stopped: Promise<unknown> = lane.stop().then(() => this.#stopping.delete(stopped));
      this.#stopping.add(stopped);
    }
    for (const { queue } of owners) {
      if (!senders.has(queue)) senders.set(queue, create(queue));
      senders.get(queue)!.lane.wake();
    }
  }

  #resume(afterFailure: boolean): void {
    for (const sender of this.#groups.values()) sender.reset();
    if (!afterFailure) return;
    for (const sender of this.#friends.values()) {
      sender.rewind();
      sender.lane.retry();
    }
    this.#registrar.retry();
    this.#settler.lane.retry();
  }

  /** A used invite is revoked before its join is deleted, so that a second join is refused. */
  async #delete(items: ItemName[]): Promise<void> {
    await this.#keepRegistered();
    await this.api.acknowledge(items);
  }

  async #keepRegistered(): Promise<number> {
    const { revision, writers } = this.#registered;
    const wanted = writersOf(this.journal.state).map(({ writer }) => writer);
    if (revision >= 0 && writers.join() !== wanted.join()) await this.register();
    return IDLE;
  }

  async #keepUp(): Promise<number> {
    await this.journal.change(async (change) => {
      expire(change);
      await sendHeads(change, this.journal.identity);
    });
    return UPKEEP_MS;
  }
}
