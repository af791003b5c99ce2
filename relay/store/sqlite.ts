import { setImmediate } from "node:timers";
import { DatabaseSync, type StatementSync } from "node:sqlite";
import { Refusal } from "../../lib/protocol/wire/requests.ts";
import { MAX_BATCH, MAX_PENDING_QUERIES } from "../limits.ts";
import type { Database, Queries, Transaction, Value, Watcher } from "./database.ts";

interface Job {
  work: (transaction: Transaction) => Promise<unknown>;
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
}

/**
 * Writes that arrive together share one commit, and so one sync to disk. Reads use a second
 * connection, which cannot see a batch before it is durable.
 */
export class SqliteDatabase implements Database {
  readonly query: Queries["query"];
  readonly #writer: DatabaseSync;
  readonly #reader: DatabaseSync;
  readonly #run: Queries["query"];
  readonly #jobs: Job[] = [];
  readonly #watchers: Watcher[] = [];
  #draining?: Promise<void>;

  constructor(path: string) {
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
  }

  write<T>(_lock: string, work: (transaction: Transaction) => Promise<T>): Promise<T> {
    if (this.#jobs.length >= MAX_PENDING_QUERIES) return Promise.reject(new Refusal("busy"));
    return new Promise<T>((resolve, reject) => {
      this.#jobs.push({ work, resolve: resolve as Job["resolve"], reject });
      this.#draining ??= this.#drain();
    });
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
      await this.#commit(this.#jobs.splice(0, MAX_BATCH));
    }
    this.#draining = undefined;
  }

  async #commit(batch: Job[]): Promise<void> {
    const query = this.#run;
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
          if (!this.#writer.isTransaction) throw error;
          await query("ROLLBACK TO job");
          answers.push(() => job.reject(error));
        }
        await query("RELEASE job");
      }
      await query("COMMIT");
    } catch (error) {
      for (const job of batch) job.reject(error);
      if (this.#writer.isTransaction) this.#writer.exec("ROLLBACK");
      return;
    }
    for (const answer of answers) answer();
    for (const watcher of this.#watchers) changed.forEach((channel) => watcher(channel));
  }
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
