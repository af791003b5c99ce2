import { Changes } from "../../../base/async/changes.ts";
import type { Clock } from "../../../base/async/clock.ts";
import { Queue } from "../../../base/async/queue.ts";
import type { Card } from "../../../protocol/wire/bodies.ts";
import { derive, type Identity, identityOf } from "../../../protocol/wire/suite.ts";
import { Change } from "./change.ts";
import { MAX_ATTEMPTS_KEPT, MAX_BURNED, MAX_PENDING_CHANGES } from "./limits.ts";
import { nextUnsent } from "./outbox.ts";
import { Rows } from "./rows.ts";
import { type Group, newState, parseState, type State, STATE_NAME } from "./state.ts";
import { FriendsError, type Secrets, type Unsent } from "./types.ts";

/**
 * The client's durable state. A change writes its rows to SQLite and then the state to the sealed
 * store. The state says which rows count, so that second write is the commit: a crash before it
 * leaves rows that are never read, and an old copy of the database winds nothing back.
 */
export class Journal {
  readonly #changes = new Changes();
  readonly #queue = new Queue();
  readonly #attempts = new Map<string, string[]>();
  #reported = new Map<string, number>();
  #pending = 0;
  /** Rows of the next revision may exist already: a crash or a failed save leaves them. */
  #unsure = true;
  #closed?: Promise<void>;

  /** `path` is its own SQLite file, in a folder that exists. */
  static async open(path: string, secrets: Secrets, clock: Clock): Promise<Journal> {
    const saved = secrets.get(STATE_NAME);
    const state = saved === undefined ? newState() : parseState(saved);
    const identity = await identityOf(state.seed);
    const rows = new Rows(path, derive(state.seed, "storage key"));
    try {
      if (saved === undefined) await secrets.set(STATE_NAME, JSON.stringify(state));
    } catch (error) {
      rows.close();
      throw error;
    }
    return new Journal(state, identity, rows, secrets, clock);
  }

  private constructor(
    /** What is saved. It is replaced whole and must not be edited. */
    public state: State,
    readonly identity: Identity,
    private readonly rows: Rows,
    private readonly secrets: Secrets,
    readonly clock: Clock,
  ) {
    // An earlier run may have tried what each group sends next.
    for (const group of state.groups) this.noteAttempt(group);
  }

  /** The group's sender is about to try what comes next, and may never learn how that went. */
  noteAttempt(group: Group): void {
    const unsent = nextUnsent(this.state, group);
    if (!unsent) return;
    const earlier = (this.#attempts.get(group.queue) ?? []).slice(-MAX_ATTEMPTS_KEPT);
    this.#attempts.set(group.queue, [...new Set([...earlier, JSON.stringify(unsent)])]);
  }

  wasAttempted(group: string, unsent: Unsent): boolean {
    return this.#attempts.get(group)?.includes(JSON.stringify(unsent)) ?? false;
  }

  get card(): Card {
    const { name } = this.state;
    if (name === undefined) throw new FriendsError("Choose your name first.");
    return { id: this.identity.id, sealKey: this.identity.sealKey, name };
  }

  /** Undefined for a row that is missing, was tampered with or was never committed. */
  read = <T>(queue: string, number: number): T | undefined => {
    const row = this.rows.get<T>(queue, number);
    const { burned, revision } = this.state;
    const committed = row && row.revision > burned[0] && row.revision <= revision &&
      !burned.includes(row.revision);
    return committed ? row.value : undefined;
  };

  /** Runs `work` on a draft, one at a time, and saves the draft unless `work` throws. */
  change<T>(work: (change: Change) => T | Promise<T>): Promise<T> {
    if (this.#closed) return Promise.reject(new FriendsError("Friends is closed."));
    if (this.#pending >= MAX_PENDING_CHANGES) {
      return Promise.reject(new FriendsError("Too much is waiting to be saved. Try again."));
    }
    this.#pending++;
    return this.#queue.run(() => this.#apply(work).finally(() => this.#pending--));
  }

  /** Calls `watcher` after every change. Returns a function that stops that. */
  watch(watcher: () => void): () => void {
    return this.#changes.listen(watcher);
  }

  /** Refuses new changes. `last` runs after those under way, and then the database closes. */
  close(last: () => Promise<unknown>): Promise<void> {
    return this.#closed ??= this.#queue.run(last).then(() => this.rows.close());
  }

  async #apply<T>(work: (change: Change) => T | Promise<T>): Promise<T> {
    const before = JSON.stringify(this.state);
    const reported = new Map(this.#reported);
    const change = new Change(JSON.parse(before), this.clock.now(), this.read, reported);
    const result = await work(change);
    if (JSON.stringify(change.state) !== before) await this.#save(change);
    this.#reported = reported;
    for (const act of change.onSaved) act();
    this.#changes.notify();
    return result;
  }

  async #save({ state, rows }: Change): Promise<void> {
    if (this.#unsure) {
      // Someone could keep such a row and later swap it for the one committed in its place.
      const { burned, revision } = this.state;
      const spent = [...burned, revision + 1].slice(-MAX_BURNED);
      await this.#set({ ...this.state, burned: spent, revision: revision + 1 });
    }
    const { burned, queues } = this.state;
    const revision = this.state.revision + 1;
    this.#unsure = true;
    // Trimmed by the old queues, which still hold if the state is not saved.
    if (rows.length > 0) this.rows.write(rows, revision, queues);
    await this.#set({ ...state, burned, revision });
    this.#unsure = false;
  }

  async #set(state: State): Promise<void> {
    await this.secrets.set(STATE_NAME, JSON.stringify(state));
    this.state = state;
  }
}
