/** What the store needs of SQLite or PostgreSQL. Its SQL runs on both, with `$1` parameters. */

export type Value = string | number | Uint8Array | null;

export interface Queries {
  query: <Row>(sql: string, ...values: Value[]) => Promise<Row[]>;
}

export interface Transaction extends Queries {
  /** Wakes the watchers of `channel` on every relay, if the transaction commits. */
  notify(channel: string): Promise<void>;
}

/** Called with a channel that changed, or with none when changes may have been missed. */
export type Watcher = (channel?: string) => void;

/** The log counts errors by their `code`. */
export function failure(code: "DISK_FULL" | "READ_ONLY"): Error {
  return Object.assign(new Error(code), { code });
}

/** `query` sees only what is committed. */
export interface Database extends Queries {
  /**
   * Runs `work` atomically, and apart from all other work with the same `lock`. Resolves once the
   * change is durable. `work` must wait on nothing but its transaction, and may be run again.
   */
  write<T>(lock: string, work: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** Rejects if the database does not answer, or could not store an item now. */
  checkHealth(): Promise<void>;
  watch(watcher: Watcher): void;
  close(): Promise<void>;
}
