import postgres from "postgres";
import { Refusal } from "../../lib/protocol/wire/requests.ts";
import { DATABASE_CONNECTIONS, DATABASE_WAIT_MS, MAX_PENDING_QUERIES } from "../limits.ts";
import type { Database, Transaction, Value, Watcher } from "./database.ts";

const CHANNEL = "pond_relay";
const BIGINT = 20;

/** Relays on one database take turns by advisory lock, and wake each other by NOTIFY. */
export class PostgresDatabase implements Database {
  readonly #sql: postgres.Sql;
  readonly #watchers: Watcher[] = [];
  #pending = 0;

  static async open(url: string): Promise<PostgresDatabase> {
    const database = new PostgresDatabase(url);
    const wake: Watcher = (channel) => database.#watchers.forEach((watcher) => watcher(channel));
    try {
      await database.#requireDurability();
      // The third argument runs again after each reconnection, when notices may have been lost.
      await database.#sql.listen(CHANNEL, wake, () => wake(), () => {});
      return database;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  private constructor(url: string) {
    const seconds = DATABASE_WAIT_MS / 1000;
    this.#sql = postgres(url, {
      max: DATABASE_CONNECTIONS,
      connect_timeout: seconds,
      queue_timeout: seconds,
      query_timeout: seconds,
      backoff: () => 0.5,
      onnotice: () => {},
      types: { bigint: { to: BIGINT, from: [BIGINT], serialize: String, parse: Number } },
      connection: {
        application_name: "pond-relay",
        default_transaction_isolation: "read committed",
        idle_in_transaction_session_timeout: DATABASE_WAIT_MS,
      },
    }) as postgres.Sql;
  }

  query = <Row>(text: string, ...values: Value[]): Promise<Row[]> =>
    this.#admit(() => run<Row>(this.#sql, text, values));

  write<T>(lock: string, work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.#admit(() =>
      this.#sql.begin(async (sql) => {
        // A server or role may default to commits that do not wait for the disk.
        await sql`
          SELECT pg_advisory_xact_lock(hashtextextended(${lock}, 0)),
            CASE current_setting('synchronous_commit')
              WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`;
        return await work({
          query: (text, ...values) => run(sql, text, values),
          notify: async (channel) => void await sql`SELECT pg_notify(${CHANNEL}, ${channel})`,
        });
      }) as Promise<T>
    );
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

  async #admit<T>(work: () => Promise<T>): Promise<T> {
    if (this.#pending >= MAX_PENDING_QUERIES) throw new Refusal("busy");
    this.#pending++;
    try {
      return await work();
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
