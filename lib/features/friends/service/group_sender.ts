import type { Post } from "../../../protocol/wire/bodies.ts";
import { type AppendRequest, isRefusal } from "../../../protocol/wire/requests.ts";
import { spanOf } from "./change.ts";
import type { Tip } from "./follow_log.ts";
import type { Remembered } from "./groups.ts";
import type { Journal } from "./journal.ts";
import { IDLE, Lane } from "./lane.ts";
import { ECHO_MS } from "./limits.ts";
import { nextEntry } from "./next_entry.ts";
import { dropPost } from "./outbox.ts";
import type { RelayApi } from "./relay_api.ts";
import { type Group, historyOf } from "./state.ts";

interface GroupSenderContext {
  journal: Journal;
  api: RelayApi;
  tipOf(group: Group): Tip | undefined;
}

/**
 * Appends what we owe one group, an entry at a time. The relay's answer settles nothing: an entry
 * is done when it comes back in the log. Signing again for the same position is always safe, since
 * only one entry can have it.
 */
export class GroupSender {
  readonly lane: Lane;
  /** The position last tried, and until when we wait to see who got it. */
  #tried = { position: 0, until: 0 };
  #full = false;

  constructor(private readonly queue: string, private readonly context: GroupSenderContext) {
    this.lane = new Lane(() => this.#step(), context.journal.clock);
  }

  /** The relay may have changed, so what it answered before counts for nothing. */
  reset(): void {
    this.#tried = { position: 0, until: 0 };
    this.lane.retry();
  }

  async #step(): Promise<number> {
    const { journal, tipOf } = this.context;
    const group = journal.state.groups.find(({ queue }) => queue === this.queue);
    const tip = group && tipOf(group);
    if (!tip || !["ready", "rollback", "denied"].includes(tip.status)) return IDLE;
    const position = (tip.status === "ready" ? tip.position : tip.relayHead) + 1;
    const wait = this.#tried.until - journal.clock.now();
    if (this.#tried.position === position && wait > 0) return Math.min(wait, ECHO_MS);
    if (tip.status !== "ready") {
      const lost = journal.read<Remembered>(historyOf(group), position)?.own;
      return lost && position <= group.position ? await this.#append(group, lost, position) : IDLE;
    }

    const { first, next } = spanOf(journal.state, this.queue);
    // Posts that the relay has no room for do not keep a member from leaving.
    const posting = first < next && !(group.leaving && this.#full);
    const post = posting ? journal.read<Post>(this.queue, first) : undefined;
    if (posting && !post) return await this.#skipLost(group, first);
    journal.noteAttempt(group);
    const request = await nextEntry(journal.identity, group, tip, post);
    return request ? await this.#append(group, request, position) : IDLE;
  }

  async #append(group: Group, request: AppendRequest, position: number): Promise<number> {
    const { api, journal } = this.context;
    try {
      await api.append(group.token, request);
      this.#full = false;
    } catch (error) {
      this.#full ||= isRefusal(error, "full");
      if (!isRefusal(error, "conflict")) throw error;
    }
    this.#tried = { position, until: journal.clock.now() + ECHO_MS };
    return 0;
  }

  async #skipLost(group: Group, number: number): Promise<number> {
    await this.context.journal.change((change) => {
      const draft = change.state.groups.find(({ queue }) => queue === this.queue);
      if (!draft) return;
      dropPost(change, draft, number);
      change.report("lost", { group: group.queue });
    });
    return 0;
  }
}
