import { createHash } from "node:crypto";
import * as z from "zod";
import { MAX_QUEUED_PROMPTS } from "../../base/limits.ts";
import { TypedText } from "../../base/text/checked.ts";
import { parseArguments } from "../../protocol/messages.ts";
import { isRefusal, refusal } from "../refusals.ts";
import type { Settings } from "../settings/settings.ts";
import type { QueuedPrompts, StoredPrompt } from "../store/queued_prompts.ts";
import type { Agent, AgentHost } from "./agent.ts";
import { withPlainNames } from "./attachments.ts";
import { offerPrompt } from "./guarded_write.ts";
import { guardQueue, HOLDS, type Wait, WAITS } from "./queue_guard.ts";
import type { QueueView } from "./views.ts";

const RETRY_MS = 300;
/** A CLI says that it is idle before it has taken a dialog off its screen. */
const PATIENT_TRIES = 10;
const PREVIEW_LENGTH = 200;
/** Of the prompt itself, since the names of attachments shrink. */
const PREVIEWED_LENGTH = 4000;

export interface QueueHost extends Pick<AgentHost, "changes" | "clock" | "feed"> {
  settings: Settings;
  stored: QueuedPrompts;
}

interface Item extends StoredPrompt {
  digest: string;
  /** Whether it is known to have come through a request, and not from an edit of the database. */
  isVerified: boolean;
  /** When it was queued or released. */
  since: number;
  /** Set for a terminal's output, which is never written to disk. It ends with the daemon. */
  isUnstored?: boolean;
}

function digestOf({ id, agent, text }: StoredPrompt): string {
  return createHash("sha256").update(JSON.stringify([id, agent, text])).digest("base64url")
    .slice(0, 22);
}

/**
 * One agent's prompts, each of which is a guarded write once the agent is free. Agents can edit the
 * database, so a prompt from an earlier daemon goes only if its digest is sealed or vouched for.
 */
export class PromptQueue {
  #items: Item[];
  /** Set while the guarded write of an item is under way. */
  #writing: Item | null = null;
  /** What kept the last try from being written. */
  #obstacle: Wait | null = null;
  #failedTries = 0;
  #isDelivering = false;
  #isClosed = false;

  constructor(private agent: Agent, private host: QueueHost, stored: StoredPrompt[] = []) {
    this.#items = [...new Map(stored.map((row) => [row.id, row])).values()]
      .slice(0, MAX_QUEUED_PROMPTS)
      .map((row) => ({ ...row, digest: digestOf(row), isVerified: false, since: 0 }));
  }

  get length(): number {
    return this.#items.length;
  }

  get hasUnstored(): boolean {
    return this.#items.some(({ isUnstored }) => isUnstored);
  }

  /** Whether a prompt is on its way, so that an idle agent is not done. */
  get isPending(): boolean {
    return this.#next !== undefined && !this.#guard &&
      (!this.#obstacle || this.#failedTries < PATIENT_TRIES);
  }

  get view(): QueueView {
    const [next, nextWait] = [this.#next, this.#wait];
    return this.#items.map((item) => {
      const wait = item === next ? nextWait : item.isVerified ? null : holdOf(item);
      return {
        id: item.id,
        preview: withPlainNames(item.text.slice(0, PREVIEWED_LENGTH)).slice(0, PREVIEW_LENGTH)
          .toWellFormed(),
        waitsFor: wait && WAITS[wait],
        isHeld: wait !== null && HOLDS.includes(wait),
      };
    });
  }

  /** In order, of the prompts that may yet go by themselves. */
  get digests(): string[] {
    return this.#items.filter((item) => item.isVerified && !item.isSending)
      .map(({ digest }) => digest);
  }

  textOf(id: string): string {
    return this.#find(id).text;
  }

  /** Returns its place, from 1, and what the queue waits for. */
  add({ text, isUnstored }: { text: string; isUnstored?: boolean }) {
    if (this.agent.status === "archived") throw refusal("archived");
    if (this.length >= MAX_QUEUED_PROMPTS) throw refusal("queue-full");
    const item = this.#verified({ id: crypto.randomUUID(), text, isUnstored });
    this.#save([...this.#items, item]);
    const wait = this.#wait;
    return { id: item.id, position: this.length, waitsFor: wait && WAITS[wait] };
  }

  /** Whoever rewrites a prompt has read it, so this also releases it. */
  edit(id: string, text: string): void {
    const old = this.#changeable(id);
    this.#save(this.#items.map((item) => item === old ? this.#verified({ ...old, text }) : item));
  }

  release(id: string): void {
    this.edit(id, this.textOf(id));
  }

  /** `place` counts from 0. */
  move(id: string, place: number): void {
    const moved = this.#changeable(id);
    this.#save(this.#items.filter((item) => item !== moved).toSpliced(place, 0, moved));
  }

  remove(id: string): void {
    const removed = this.#changeable(id);
    this.#save(this.#items.filter((item) => item !== removed));
  }

  /** Verifies the stored prompts that have these digests, and puts them first, in that order. */
  vouch(digests: string[]): void {
    const found = [...new Set(digests)].flatMap((digest) =>
      this.#items.find((item) => !item.isVerified && item.digest === digest) ?? []
    );
    for (const item of found) item.isVerified = true;
    this.#items = [...found, ...this.#items.filter((item) => !found.includes(item))];
  }

  /** Nothing more is sent. */
  close(): void {
    this.#isClosed = true;
  }

  /** For after any change. Sends what may go. */
  look(): void {
    this.#vouchSealed();
    if (this.#isDelivering) return;
    this.#isDelivering = true;
    // Not from inside the change, whose other listeners must see it first.
    queueMicrotask(() => this.#deliver());
  }

  /** One that is not verified is passed over, so that a forged row cannot hold up the rest. */
  get #next(): Item | undefined {
    return this.#items.find((item) => item.isVerified || item.isSending);
  }

  get #guard(): Wait | null {
    const { status, live, record } = this.agent;
    const next = this.#next;
    return guardQueue({
      status,
      isRunning: Boolean(live && !live.stopping) && !this.#isClosed,
      isNewer: (next?.since ?? 0) >= Date.parse(record.statusSince),
      mayBeSent: Boolean(next?.isSending) && next !== this.#writing,
    });
  }

  get #wait(): Wait | null {
    return this.#guard ?? this.#obstacle;
  }

  async #deliver(): Promise<void> {
    try {
      while (this.#next && !this.#guard) {
        const obstacle = await this.#tryNext().catch(() => "unsaved" as const);
        this.#failedTries = obstacle ? this.#failedTries + 1 : 0;
        const isNews = obstacle !== this.#obstacle || this.#writing !== null ||
          this.#failedTries === PATIENT_TRIES;
        [this.#obstacle, this.#writing] = [obstacle, null];
        if (isNews) this.host.changes.notify();
        if (obstacle) await this.#pause();
      }
    } finally {
      [this.#obstacle, this.#failedTries] = [null, 0];
      this.#isDelivering = false;
    }
  }

  async #tryNext(): Promise<Wait | null> {
    const item = this.#next!;
    try {
      const verdict = await offerPrompt(this.agent, item.text, () => {
        if (item !== this.#next || this.#guard) return false;
        // Stored before the paste, so that no crash can make it go twice.
        const sending = { ...item, isSending: 1 as const };
        this.#store(this.#items.map((other) => other === item ? sending : other));
        [this.#obstacle, this.#writing] = [null, sending];
        return true;
      });
      if (verdict === "write-draft") return "draft";
      if (verdict === "write-dialog") return "dialog";
      if (verdict) await this.#pause();
    } catch (error) {
      if (!this.#writing) throw error;
      // It stays, held, and the queue behind it waits.
      if (!isRefusal(error, "write-unconfirmed", "input-full")) throw error;
      return null;
    }
    if (!this.#writing) return null;
    // It has gone, whether or not that can be stored.
    this.#items = this.#items.filter((other) => other !== this.#writing);
    this.host.feed.add(this.agent.id, "status", "A queued prompt was sent.");
    this.#store(this.#items);
    return null;
  }

  #pause(): Promise<void> {
    return new Promise((resolve) => this.host.clock.after(RETRY_MS, resolve));
  }

  #find(id: string): Item {
    const item = this.#items.find((item) => item.id === id);
    if (!item) throw refusal("not-queued");
    return item;
  }

  #changeable(id: string): Item {
    if (this.#find(id) === this.#writing) throw refusal("not-queued");
    return this.#find(id);
  }

  #verified({ id, text, isUnstored }: Pick<Item, "id" | "text" | "isUnstored">): Item {
    const checked = parseArguments(z.object({ text: TypedText }), { text });
    const row = { id, agent: this.agent.id, ...checked, isSending: 0 as const };
    return {
      ...row,
      digest: digestOf(row),
      isVerified: true,
      isUnstored,
      since: this.host.clock.now(),
    };
  }

  #vouchSealed(): void {
    if (this.#items.every(({ isVerified }) => isVerified)) return;
    this.vouch(this.host.settings.queuedDigests(this.agent.id));
  }

  #save(items: Item[]): void {
    this.#store(items);
    this.host.changes.notify();
  }

  #store(items: Item[]): void {
    this.host.stored.replace(this.agent.id, items.filter(({ isUnstored }) => !isUnstored));
    this.#items = items;
    const { settings } = this.host;
    // Without the seal they are only held after a restart, which loses nothing.
    settings.ready.then(() => {
      this.#vouchSealed();
      return settings.setQueuedDigests(this.agent.id, this.digests);
    }).catch(() => {});
  }
}

function holdOf({ isSending }: Item): Wait {
  return isSending ? "unconfirmed" : "unverified";
}
