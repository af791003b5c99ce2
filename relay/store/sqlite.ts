import { setImmediate } from "node:timers";
import { DatabaseSync, type StatementSync } from "node:sqlite";
import { Refusal } from "../../lib/protocol/wire/requests.ts";
import { MAX_BATCH, MAX_PENDING_QUERIES, MIN_ROOM_BYTES } from "../limits.ts";
import {
  type Database,
  failure,
  type Queries,
  type Transaction,
  type Value,
  type Watcher,
} from "./database.ts";
import type { Reserve } from "./reserve.ts";

/** SQLITE_FULL, and the I/O errors of a write past a quota and of growing the log's index. */
const NO_ROOM = [13, 778, 4874];
const MOST_PAGES = 0xfffffffe;
const CHECKPOINT_PAGES = 1000;

interface Job {
  work: (transaction: Transaction) => Promise<unknown>;
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
}

/**
 * Writes that arrive together share one commit, and so one sync to disk. Reads use a second
 * connection, which cannot see a batch before it is durable.
 *
 * Once the disk is full, the database is given the reserve and stops growing. Items can still be
 * read and deleted, and new ones take the place of those.
 */
export class SqliteDatabase implements Database {
  readonly query: Queries["query"];
  readonly #writer: DatabaseSync;
  readonly #reader: DatabaseSync;
  readonly #run: Queries["query"];
  readonly #jobs: Job[] = [];
  readonly #watchers: Watcher[] = [];
  #draining?: Promise<void>;
  #capped = false;

  constructor(path: string, private readonly reserve?: Reserve) {
    this.#writer = new DatabaseSync(path);
    // `fullfsync` is what makes a sync reach the disk on macOS.
    this.#writer.exec(`
      PRAGMA busy_timeout = 1000;
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      PRAGMA fullfsync = ON;
      PRAGMA foreign_keys = ON;
      PRAGMA temp_store = MEMORY;
      PRAGMA cache_size = -32000;
      PRAGMA journal_size_limit = 67108864;`);
    this.#reader = new DatabaseSync(path, { readOnly: true });
    this.#reader.exec("PRAGMA busy_timeout = 1000; PRAGMA temp_store = MEMORY;");
    this.#run = queriesOf(this.#writer);
    this.query = queriesOf(this.#reader);
    if (reserve && !reserve.held) this.#cap();
  }

  write<T>(_lock: string, work: (transaction: Transaction) => Promise<T>): Promise<T> {
    if (this.#jobs.length >= MAX_PENDING_QUERIES) return Promise.reject(new Refusal("busy"));
    return new Promise<T>((resolve, reject) => {
      this.#jobs.push({ work, resolve: resolve as Job["resolve"], reject });
      this.#draining ??= this.#drain();
    });
  }

  async checkHealth(): Promise<void> {
    await this.query("SELECT version FROM schema_version");
    if (!this.#writer.isTransaction) {
      this.#uncapIfRoom();
      if (!this.#capped && this.reserve?.hasRoomBeside() === false) this.#cap();
    }
    if (this.#isFull()) throw failure("DISK_FULL");
  }

  watch(watcher: Watcher): void {
    this.#watchers.push(watcher);
  }

  async close(): Promise<void> {
    await this.#draining;
    this.#reader.close();
    this.#writer.close();
  }

  async #drain(): Promise<void> {
    while (this.#jobs.length > 0) {
      // Every request that is already readable joins the batch during this turn of the loop.
      await new Promise((resolve) => setImmediate(resolve));
      const batch = this.#jobs.splice(0, MAX_BATCH);
      await this.#settle(batch).catch((error) => batch.forEach((job) => job.reject(error)));
    }
    this.#draining = undefined;
  }

  async #settle(batch: Job[]): Promise<void> {
    this.#uncapIfRoom();
    if (!this.#capped) {
      try {
        return await this.#commit(batch);
      } catch (error) {
        if (!this.reserve || !isNoRoom(error)) throw error;
        this.#cap();
      }
    }
    // One at a time, so that the log stays short and a job that does not fit fails alone.
    for (const job of batch) await this.#commit([job]).catch(job.reject);
  }

  #cap(): void {
    this.reserve!.release();
    this.#capped = true;
    const pages = this.#pragma("page_count") +
      Math.ceil(MIN_ROOM_BYTES / this.#pragma("page_size"));
    this.#writer.exec(`PRAGMA max_page_count = ${pages}; PRAGMA wal_autocheckpoint = 1;`);
    try {
      this.#writer.exec("PRAGMA wal_checkpoint(PASSIVE)");
    } catch (error) {
      // Reads still work, and each commit tries again.
      if (!isNoRoom(error)) throw error;
    }
  }

  #uncapIfRoom(): void {
    if (!this.#capped || !this.reserve!.regain()) return;
    this.#writer.exec(
      `PRAGMA max_page_count = ${MOST_PAGES}; PRAGMA wal_autocheckpoint = ${CHECKPOINT_PAGES};`,
    );
    this.#capped = false;
  }

  #isFull(): boolean {
    return this.#capped &&
      this.#pragma("freelist_count") * this.#pragma("page_size") < MIN_ROOM_BYTES;
  }

  #pragma(name: string): number {
    return Number(this.#writer.prepare(`PRAGMA ${name}`).get()![name]);
  }

  /** Rejects, having answered no job, if the batch was undone. */
  async #commit(batch: Job[]): Promise<void> {
    // The last room is kept from items and entries, for the rows that let a Pond come and read.
    const query: Queries["query"] = (sql, ...values) =>
      values.some((value) => value instanceof Uint8Array) && this.#isFull()
        ? Promise.reject(failure("DISK_FULL"))
        : this.#run(sql, ...values);
    const answers: (() => void)[] = [];
    const changed = new Set<string>();
    try {
      await query("BEGIN IMMEDIATE");
      for (const job of batch) {
        const channels: string[] = [];
        const notify = (channel: string) => Promise.resolve(void channels.push(channel));
        await query("SAVEPOINT job");
        try {
          const result = await job.work({ query, notify });
          answers.push(() => job.resolve(result));
          for (const channel of channels) changed.add(channel);
        } catch (error) {
          // A full disk or an I/O error makes SQLite undo the whole batch.
          if (!this.#writer.isTransaction || isNoRoom(error)) throw error;
          await query("ROLLBACK TO job");
          answers.push(() => job.reject(error));
        }
        await query("RELEASE job");
      }
      await query("COMMIT");
    } catch (error) {
      if (this.#writer.isTransaction) this.#writer.exec("ROLLBACK");
      throw error;
    }
    for (const answer of answers) answer();
    for (const watcher of this.#watchers) changed.forEach((channel) => watcher(channel));
  }
}

function isNoRoom(error: unknown): boolean {
  return NO_ROOM.includes(Object(error).errcode);
}

function queriesOf(connection: DatabaseSync): Queries["query"] {
  const statements = new Map<string, StatementSync>();
  return <Row>(sql: string, ...values: Value[]) =>
    Promise.try(() => {
      let statement = statements.get(sql);
      if (!statement) statements.set(sql, statement = connection.prepare(sql.replaceAll("$", "?")));
      return statement.all(...values) as Row[];
    });
}
