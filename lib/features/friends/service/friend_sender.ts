import { type Bytes, fromBase64 } from "../../../protocol/wire/bytes.ts";
import { sealItem } from "../../../protocol/wire/item.ts";
import { toJson } from "../../../protocol/wire/json.ts";
import { isRefusal } from "../../../protocol/wire/requests.ts";
import { spanOf } from "./change.ts";
import { dropFriends } from "./friendships.ts";
import type { Journal } from "./journal.ts";
import { IDLE, Lane } from "./lane.ts";
import { REPOST_MS, REWIND_MS } from "./limits.ts";
import type { RelayApi } from "./relay_api.ts";
import type { Friend } from "./state.ts";
import type { Reply } from "./take_item.ts";

interface SenderContext {
  journal: Journal;
  api: RelayApi;
  /** Whether the relay lets this writer post to our inbox, as their answer will need. */
  isRegistered(writer: string): boolean;
  onStatus(): void;
}

/** Posts one friend's outbox in order, and the receipts that we owe them. */
export class FriendSender {
  readonly lane: Lane;
  refused = false;
  /** The last sequence that the relay acknowledged in this pass over the outbox. */
  #posted = 0;
  #lastPass = -Infinity;
  #nextPass = -Infinity;
  /** How many passes in a row began at the same letter. */
  #vain = { first: 0, passes: 0 };
  #receipt?: { resend: boolean };

  constructor(private readonly queue: string, private readonly context: SenderContext) {
    this.lane = new Lane(() => this.#step(), context.journal.clock);
  }

  reply(action: Reply["action"]): void {
    if (action === "confirm") this.#receipt = { resend: this.#receipt?.resend ?? false };
    if (action === "ask-again") this.#receipt = { resend: true };
    if (spanOf(this.context.journal.state, this.queue).first > this.#vain.first) {
      this.#vain.passes = 0;
    }
    if (action === "rewind") this.rewind();
    // They are online and have just read, so a full share has room again.
    this.lane.retry();
  }

  /** Posts again all that has no receipt. Passes that gain nothing come ever more slowly. */
  rewind(): void {
    this.#nextPass = Math.min(this.#nextPass, this.#lastPass + REWIND_MS * 2 ** this.#vain.passes);
  }

  async #step(): Promise<number> {
    const { journal, isRegistered } = this.context;
    const friend = journal.state.friends.find(({ queue }) => queue === this.queue);
    if (friend?.stage === "declined") return await this.#postDecline(friend);
    if (!friend?.writer || !isRegistered(friend.writer)) return IDLE;
    const now = journal.clock.now();
    const newPass = now >= this.#nextPass || now < this.#lastPass;
    if (newPass && friend.join) await this.#postJoin(friend, friend.join);
    if (newPass) this.#startPass(now);
    if (friend.stage !== "friend") return this.#nextPass - now;

    if (this.#receipt) {
      const receipt = this.#receipt;
      const item = { kind: "receipt", sequence: friend.received, body: toJson(receipt) } as const;
      await this.#post(friend, await sealItem(journal.identity, friend, item));
      if (this.#receipt === receipt) this.#receipt = undefined;
    }
    const { first, next } = spanOf(journal.state, this.queue);
    const sequence = Math.max(first, this.#posted + 1);
    if (sequence >= next) return this.#nextPass - now;
    await this.#post(friend, await this.#letter(friend, sequence));
    this.#posted = sequence;
    return 0;
  }

  #startPass(now: number): void {
    const { first, next } = spanOf(this.context.journal.state, this.queue);
    const again = first === this.#vain.first && first < next;
    this.#vain = { first, passes: again ? this.#vain.passes + 1 : 0 };
    [this.#posted, this.#lastPass, this.#nextPass] = [0, now, now + REPOST_MS];
  }

  /** The invite's token is revoked once the join has arrived, so a refusal here means nothing. */
  async #postJoin({ card, token }: Friend, join: string): Promise<void> {
    try {
      await this.context.api.post(card.id, token, fromBase64(join));
    } catch (error) {
      if (!isRefusal(error, "denied", "used")) throw error;
    }
  }

  /** They may not have registered their token yet, so a refusal is tried again until `deadline`. */
  async #postDecline(friend: Friend): Promise<number> {
    await this.#post(friend, await this.#letter(friend, 1));
    await this.context.journal.change((change) =>
      dropFriends(change, ({ queue }) => queue === this.queue)
    );
    return IDLE;
  }

  /** A lost row becomes a letter that says so, since a hole would stop all that follows it. */
  async #letter(friend: Friend, sequence: number): Promise<Bytes> {
    const { journal } = this.context;
    const saved = journal.read<string>(this.queue, sequence);
    if (saved) return fromBase64(saved);
    await journal.change((change) => change.report("lost", { friend: friend.card.id }));
    const body = toJson({ type: "lost" });
    return await sealItem(journal.identity, friend, { kind: "letter", sequence, body });
  }

  async #post({ card, token }: Friend, item: Bytes): Promise<void> {
    try {
      await this.context.api.post(card.id, token, item);
      this.#setRefused(false);
    } catch (error) {
      if (isRefusal(error, "denied")) this.#setRefused(true);
      throw error;
    }
  }

  #setRefused(refused: boolean): void {
    if (this.refused === refused) return;
    this.refused = refused;
    this.context.onStatus();
  }
}
