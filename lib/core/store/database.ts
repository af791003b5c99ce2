import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Refusal } from "../../base/refusal.ts";
import { explainDatabasesIn, troubleOf } from "../../base/trouble.ts";
import { refusal } from "../refusals.ts";

/** Step N takes the schema from version N to N + 1. A released step is never edited. */
const MIGRATIONS = [
  `CREATE TABLE projects (repo TEXT PRIMARY KEY) STRICT;
   CREATE TABLE agents (
     id TEXT PRIMARY KEY,
     title TEXT NOT NULL,
     repo TEXT NOT NULL,
     folder TEXT NOT NULL UNIQUE,
     branch TEXT NOT NULL,
     base TEXT NOT NULL,
     conversation TEXT NOT NULL,
     prompt TEXT,
     createdAt TEXT NOT NULL,
     adopted TEXT,
     madeBranch TEXT,
     ownCommit TEXT,
     port INTEGER NOT NULL,
     setupDue INTEGER NOT NULL,
     isForeign INTEGER NOT NULL,
     repoSettings INTEGER NOT NULL,
     skill TEXT,
     setupAt INTEGER,
     ending TEXT,
     statusSince TEXT NOT NULL
   ) STRICT;
   CREATE TABLE feed (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     agent TEXT,
     at TEXT NOT NULL,
     kind TEXT NOT NULL,
     text TEXT NOT NULL,
     count INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX feed_by_agent ON feed (agent, id);
   CREATE INDEX feed_by_kind ON feed (agent, kind, id);
   CREATE TABLE viewed (
     agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
     path TEXT NOT NULL,
     hash TEXT NOT NULL,
     PRIMARY KEY (agent, path)
   ) STRICT;
   CREATE TABLE comments (
     agent TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
     json TEXT NOT NULL
   ) STRICT;
   CREATE TABLE tasks (
     groupId TEXT NOT NULL,
     number INTEGER NOT NULL,
     task BLOB NOT NULL,
     body BLOB NOT NULL,
     PRIMARY KEY (groupId, number)
   ) STRICT;
   CREATE TABLE preferences (name TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;`,
  `ALTER TABLE agents ADD COLUMN startCommit TEXT;
   ALTER TABLE agents ADD COLUMN subfolder TEXT;`,
  `ALTER TABLE agents ADD COLUMN transcript TEXT;
   UPDATE agents SET transcript = '' WHERE prompt IS NULL;`,
  `CREATE TABLE queue (
     id TEXT PRIMARY KEY,
     agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
     text TEXT NOT NULL,
     isSending INTEGER NOT NULL
   ) STRICT;`,
  `ALTER TABLE agents ADD COLUMN cli TEXT;
   ALTER TABLE agents ADD COLUMN model TEXT;
   ALTER TABLE agents ADD COLUMN effort TEXT;
   ALTER TABLE agents ADD COLUMN mode TEXT;
   ALTER TABLE agents ADD COLUMN contained INTEGER NOT NULL DEFAULT 0;
   ALTER TABLE projects ADD COLUMN cli TEXT;
   ALTER TABLE projects ADD COLUMN model TEXT;
   ALTER TABLE projects ADD COLUMN effort TEXT;
   ALTER TABLE projects ADD COLUMN contained INTEGER NOT NULL DEFAULT 0;`,
  `ALTER TABLE agents ADD COLUMN isTitleDraft INTEGER NOT NULL DEFAULT 0;`,
  `CREATE TABLE remarks (
     agent TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
     id TEXT NOT NULL,
     json TEXT NOT NULL,
     PRIMARY KEY (agent, id)
   ) STRICT;`,
  `ALTER TABLE agents ADD COLUMN pullRequest TEXT;
   ALTER TABLE agents ADD COLUMN forkPull INTEGER;
   ALTER TABLE agents ADD COLUMN issue INTEGER;
   ALTER TABLE agents ADD COLUMN landed TEXT;
   CREATE TABLE shipping (
     agent TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
     json TEXT NOT NULL
   ) STRICT;`,
  `CREATE TABLE spending (
     agent TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
     earlier REAL NOT NULL,
     counted REAL NOT NULL,
     conversation TEXT NOT NULL
   ) STRICT;`,
];

const BUSY_TIMEOUT_MS = 1000;

/** Opens and migrates the state. Agents can edit this file, so readers check all that they read. */
export function openDatabase(path: string): DatabaseSync {
  let database: DatabaseSync | undefined;
  explainDatabasesIn(dirname(path));
  requireWritable(path);
  try {
    database = new DatabaseSync(path);
    database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA trusted_schema = OFF`);
    const version = Number(database.prepare("PRAGMA user_version").get()!.user_version);
    if (version > MIGRATIONS.length) throw refusal("data-newer");
    requireSound(database);
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    for (let step = version; step < MIGRATIONS.length; step++) {
      database.exec(`BEGIN; ${MIGRATIONS[step]}; PRAGMA user_version = ${step + 1}; COMMIT`);
    }
    return database;
  } catch (error) {
    // Asked first, since closing frees the room and the descriptors that may have been lacking.
    const known = error instanceof Refusal ? error : troubleOf(error);
    database?.close();
    throw known ?? refusal("data-unreadable");
  }
}

/** Throws what is wrong with a database that is open, as the disk has it now. */
export function checkDatabase(database: DatabaseSync): void {
  requireWritable(database.location()!);
  database.exec("PRAGMA shrink_memory");
  requireSound(database);
}

/** Leaves everything in the one file, so that it can be moved or replaced. */
export function settleDatabase(database: DatabaseSync): void {
  try {
    database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  } catch {
    // As on a full disk. The next daemon reads the log.
  }
}

/** SQLite would open such a file for reading, and say nothing until the first write. */
function requireWritable(path: string): void {
  for (const file of [path, `${path}-wal`, `${path}-shm`].filter(existsSync)) {
    try {
      accessSync(file, constants.R_OK | constants.W_OK);
    } catch (error) {
      throw troubleOf(error) ?? refusal("data-read-only");
    }
  }
}

function requireSound(database: DatabaseSync): void {
  const [{ quick_check: verdict }] = database.prepare("PRAGMA quick_check(1)").all();
  if (verdict !== "ok") throw refusal("data-unreadable");
}

/** Runs a write that must survive a power cut. Other writes survive a crash, and are quicker. */
export function durably(database: DatabaseSync, write: () => void): void {
  database.exec("PRAGMA synchronous = FULL");
  try {
    write();
  } finally {
    database.exec("PRAGMA synchronous = NORMAL");
  }
}
