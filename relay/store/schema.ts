/** Everything that a relay stores. Keys and hashes are base64url text. */
import type { Database } from "./database.ts";

/** Step N takes the schema to version N + 1. Steps that have shipped never change. */
const MIGRATIONS: string[][] = [[
  `CREATE TABLE inboxes (id TEXT PRIMARY KEY, revision BIGINT NOT NULL, seen BIGINT NOT NULL)`,
  `CREATE TABLE writers (
    inbox TEXT NOT NULL REFERENCES inboxes ON DELETE CASCADE,
    writer TEXT NOT NULL,
    expires BIGINT,
    serial BIGINT NOT NULL DEFAULT 0,
    units INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (inbox, writer))`,
  `CREATE TABLE items (
    inbox TEXT NOT NULL,
    writer TEXT NOT NULL,
    serial BIGINT NOT NULL,
    digest TEXT NOT NULL,
    units INTEGER NOT NULL,
    stored BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (inbox, writer, serial),
    FOREIGN KEY (inbox, writer) REFERENCES writers ON DELETE CASCADE)`,
  `CREATE INDEX items_by_digest ON items (digest)`,
  `CREATE INDEX items_by_age ON items (stored)`,
  `CREATE TABLE logs (
    id TEXT PRIMARY KEY,
    head BIGINT NOT NULL,
    hash TEXT NOT NULL,
    admin TEXT NOT NULL,
    units BIGINT NOT NULL DEFAULT 0,
    seen BIGINT NOT NULL)`,
  `CREATE TABLE members (
    log TEXT NOT NULL REFERENCES logs ON DELETE CASCADE,
    writer TEXT NOT NULL,
    revoked_at BIGINT,
    units INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (log, writer))`,
  `CREATE TABLE entries (
    log TEXT NOT NULL REFERENCES logs ON DELETE CASCADE,
    place BIGINT NOT NULL,
    writer TEXT NOT NULL,
    units INTEGER NOT NULL,
    stored BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (log, place))`,
  `CREATE INDEX entries_by_age ON entries (stored)`,
]];

/** Safe when several relays start at once. A newer database is left untouched. */
export function migrate(database: Database): Promise<void> {
  return database.write("schema", async ({ query }) => {
    await query("CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL)");
    const [{ version } = { version: 0 }] = await query<{ version: number }>(
      "SELECT version FROM schema_version",
    );
    if (version > MIGRATIONS.length) {
      throw new Error(
        `Its schema is version ${version} and this relay knows up to ${MIGRATIONS.length}. ` +
          "Run a newer pond-relay, or restore a backup.",
      );
    }
    if (version === MIGRATIONS.length) return;
    for (const statement of MIGRATIONS.slice(version).flat()) await query(statement);
    await query("DELETE FROM schema_version");
    await query("INSERT INTO schema_version VALUES ($1)", MIGRATIONS.length);
  });
}
