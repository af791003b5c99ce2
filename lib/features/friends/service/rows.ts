import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { troubleWriting } from "../../../base/trouble.ts";
import { type Bytes, concat, fromUtf8, toUtf8, uint } from "../../../protocol/wire/bytes.ts";
import { toJson } from "../../../protocol/wire/json.ts";
import { cipher, label, NONCE_BYTES, randomBytes } from "../../../protocol/wire/suite.ts";
import type { State } from "./state.ts";
import { FriendsError } from "./types.ts";

/** Step N takes the schema to version N + 1. Steps that have shipped never change. */
const MIGRATIONS = [
  `CREATE TABLE rows (
    queue TEXT NOT NULL, number INTEGER NOT NULL, sealed BLOB NOT NULL,
    PRIMARY KEY (queue, number)) STRICT`,
];
const MAX_ROW_BYTES = 256 * 1024;

export interface Row {
  queue: string;
  number: number;
  value: unknown;
}

/** The client's SQLite file. Each row is sealed to its place, so an edit can only destroy it. */
export class Rows {
  readonly #database: DatabaseSync;

  constructor(path: string, private readonly key: string) {
    let database: DatabaseSync | undefined;
    try {
      this.#database = database = new DatabaseSync(path);
      this.#migrate();
    } catch (cause) {
      const trouble = troubleWriting(dirname(path));
      database?.close();
      if (cause instanceof FriendsError) throw cause;
      if (trouble) throw trouble;
      throw new FriendsError(
        `Could not open ${path}. Moving it away keeps your friends and loses what was queued.`,
        { cause },
      );
    }
  }

  /** Undefined for a row that is missing or was tampered with. */
  get<T>(queue: string, number: number): { revision: number; value: T } | undefined {
    const sealed = this.#database
      .prepare("SELECT sealed FROM rows WHERE queue = ? AND number = ? AND length(sealed) <= ?")
      .get(queue, number, MAX_ROW_BYTES)?.sealed as Bytes | undefined;
    try {
      const box = cipher(this.key, sealed!.subarray(0, NONCE_BYTES), place(queue, number));
      return JSON.parse(fromUtf8(box.decrypt(sealed!.subarray(NONCE_BYTES))));
    } catch {
      return undefined;
    }
  }

  /** Durable when it returns. Also deletes the rows that `kept` no longer counts. */
  write(rows: Row[], revision: number, kept: State["queues"]): void {
    this.#transaction(() => {
      this.#database.prepare(
        "DELETE FROM rows WHERE queue NOT IN (SELECT key FROM json_each(?))",
      ).run(JSON.stringify(kept));
      const trim = this.#database.prepare("DELETE FROM rows WHERE queue = ? AND number < ?");
      for (const [queue, { first }] of Object.entries(kept)) trim.run(queue, first);
      const put = this.#database.prepare("INSERT OR REPLACE INTO rows VALUES (?, ?, ?)");
      for (const { queue, number, value } of rows) {
        const nonce = randomBytes(NONCE_BYTES);
        const sealed = cipher(this.key, nonce, place(queue, number)).encrypt(
          toJson({ revision, value }),
        );
        put.run(queue, number, concat(nonce, sealed));
      }
    });
  }

  close(): void {
    this.#database.close();
  }

  #migrate(): void {
    const database = this.#database;
    const version = database.prepare("PRAGMA user_version").get()!.user_version as number;
    if (version > MIGRATIONS.length) {
      throw new FriendsError("A newer Pond wrote the Friends database. Update Pond to use it.");
    }
    database.exec(`
      PRAGMA busy_timeout = 1000;
      PRAGMA trusted_schema = OFF;
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      PRAGMA fullfsync = ON;`);
    this.#transaction(() => {
      for (const step of MIGRATIONS.slice(version)) database.exec(step);
      database.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
      database.exec("SELECT queue, number, sealed FROM rows LIMIT 0");
    });
  }

  #transaction(work: () => void): void {
    this.#database.exec("BEGIN IMMEDIATE");
    try {
      work();
      this.#database.exec("COMMIT");
    } catch (error) {
      if (this.#database.isTransaction) this.#database.exec("ROLLBACK");
      throw error;
    }
  }
}

function place(queue: string, number: number): Bytes {
  return label("row", toUtf8(queue), uint(number, 8));
}
