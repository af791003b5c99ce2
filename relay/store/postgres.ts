import postgres from "postgres";
import { deadline } from "../../lib/base/async/deadline.ts";
import { type Clock, systemClock } from "../../lib/base/async/clock.ts";
import { Refusal } from "../../lib/protocol/wire/requests.ts";
import { DATABASE_CONNECTIONS, DATABASE_WAIT_MS, FULL_MS, MAX_PENDING_QUERIES } from "../limits.ts";
import { type Database, failure, type Transaction, type Value, type Watcher } from "./database.ts";

const CHANNEL = "pond_relay";
const BIGINT = 20;
const DISK_FULL = "53100";
const NO_NOTICES =
  "It does not pass LISTEN and NOTIFY. Connect directly, or put the pooler in session mode.";

/** Relays on one database take turns by advisory lock, and wake each other by NOTIFY. */
export class PostgresDatabase implements Database {
  readonly #sql: postgres.Sql;
  readonly #watchers: Watcher[] = [];
  #pending = 0;
  #fullAt = -Infinity;

  static async open(url: string, clock: Clock = systemClock): Promise<PostgresDatabase> {
    const database = new PostgresDatabase(url, clock);
    const wake: Watcher = (channel) => database.#watchers.forEach((watcher) => watcher(channel));
    try {
      await database.#requireDurability();
      // The third argument runs again after each reconnection, when notices may have been lost.
      await database.#sql.listen(CHANNEL, wake, () => wake(), () => {});
      await database.#requireNotices();
      return database;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  private constructor(url: string, private readonly clock: Clock) {
    const seconds = DATABASE_WAIT_MS / 1000;
    this.#sql = postgres(url, {
      max: DATABASE_CONNECTIONS,
      connect_timeout: seconds,
      queue_timeout: seconds,
      query_timeout: seconds,
      backoff: () => 0.5,
      onnotice: () => {},
      types: { bigint: { to: BIGINT, from: [BIGINT], serialize: String, parse: Number } },
      // A pooler refuses a connection that starts with other settings, so each write sets its own.
      connection: { application_name: "pond-relay" },
    }) as postgres.Sql;
  }

  get isOnSocket(): boolean {
    return Boolean(this.#sql.options.path);
  }

  query = <Row>(text: string, ...values: Value[]): Promise<Row[]> =>
    this.#admit(() => run<Row>(this.#sql, text, values));

  write<T>(lock: string, work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.#admit(() =>
      this.#sql.begin("isolation level read committed", async (sql) => {
        // A server or role may default to commits that do not wait for the disk.
        await sql`
          SELECT pg_advisory_xact_lock(hashtextextended(${lock}, 0)),
            set_config('idle_in_transaction_session_timeout', ${String(DATABASE_WAIT_MS)}, true),
            CASE current_setting('synchronous_commit')
              WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`;
        return await work({
          query: (text, ...values) => run(sql, text, values),
          notify: async (channel) => void await sql`SELECT pg_notify(${CHANNEL}, ${channel})`,
        });
      }) as Promise<T>
    );
  }

  async checkHealth(): Promise<void> {
    const [{ frozen }] = await this.query<{ frozen: string }>(
      "SELECT current_setting('transaction_read_only') AS frozen FROM schema_version",
    );
    if (frozen === "on") throw failure("READ_ONLY");
    if (this.clock.now() - this.#fullAt < FULL_MS) throw failure("DISK_FULL");
  }

  watch(watcher: Watcher): void {
    this.#watchers.push(watcher);
  }

  close(): Promise<void> {
    return this.#sql.end({ timeout: DATABASE_WAIT_MS / 1000 });
  }

  async #requireDurability(): Promise<void> {
    const [{ fsync }] = await this.query<{ fsync: string }>("SHOW fsync");
    if (fsync !== "on") throw new Error("It runs with fsync off, so it could lose items.");
  }

  /** Behind a pooler in transaction mode, LISTEN succeeds and then no stream is ever woken. */
  async #requireNotices(): Promise<void> {
    const heard = Promise.withResolvers<void>();
    const trial = `pond_trial_${crypto.randomUUID().slice(0, 8)}`;
    const { unlisten } = await this.#sql.listen(trial, () => heard.resolve());
    await this.#sql.unsafe(`NOTIFY ${trial}`);
    await deadline(heard.promise, DATABASE_WAIT_MS, () => new Error(NO_NOTICES));
    await unlisten();
  }

  async #admit<T>(work: () => Promise<T>): Promise<T> {
    if (this.#pending >= MAX_PENDING_QUERIES) throw new Refusal("busy");
    this.#pending++;
    try {
      return await work();
    } catch (error) {
      if (Object(error).code === DISK_FULL) this.#fullAt = this.clock.now();
      throw error;
    } finally {
      this.#pending--;
    }
  }
}

async function run<Row>(
  sql: Pick<postgres.Sql, "unsafe">,
  text: string,
  values: Value[],
): Promise<Row[]> {
  return [...await sql.unsafe(text, values, { prepare: true })] as Row[];
}
