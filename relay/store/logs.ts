import { DAY_MS } from "../../lib/base/async/clock.ts";
import type { Clock } from "../../lib/base/async/clock.ts";
import type { Bytes } from "../../lib/protocol/wire/bytes.ts";
import { type Entry, NO_ENTRY } from "../../lib/protocol/wire/entry.ts";
import { type Access, Refusal } from "../../lib/protocol/wire/requests.ts";
import {
  GROUPS_PER_INBOX,
  type Limits,
  LOG_SHARE_FACTOR,
  LOG_SHARES,
  MAX_FORMER_MEMBERS,
  PAGE,
  SWEEP_BATCH,
  unitsOf,
} from "../limits.ts";
import type { Database, Queries, Transaction } from "./database.ts";

interface Append {
  writer: string;
  entry: Entry;
  body: Bytes;
  access?: Access;
}

interface LogPage {
  /** The last position that this reader may see. */
  head: number;
  entries: { place: number; body: Uint8Array }[];
}

interface Standing {
  head: number;
  hash: string;
  admin: string;
  seen: number;
  log_units: number;
  units: number;
  revoked_at: number | null;
}

/** Groups' logs and who may use them. A group's id is also its lock and its channel. */
export class Logs {
  constructor(
    private readonly database: Database,
    private readonly limits: Limits,
    private readonly clock: Clock,
  ) {}

  /** Appends the entry if it continues the chain. An entry at position 1 creates the log. */
  async append({ writer, entry, body, access }: Append): Promise<void> {
    const { group, position } = entry;
    if (position > 1 && !await standing(this.database, group, writer)) throw new Refusal("denied");
    await this.database.write(group, async (transaction) => {
      const { query, notify } = transaction;
      if (position === 1 && access) await this.#create(transaction, group, writer);
      const member = await standing(transaction, group, writer);
      if (!member || member.revoked_at !== null) throw new Refusal("denied");
      if ((access || entry.kind === "roster") && member.admin !== writer) {
        throw new Refusal("denied");
      }
      if (position !== member.head + 1 || entry.previous !== member.hash) {
        throw new Refusal("conflict");
      }
      const [units, now] = [unitsOf(body), this.clock.now()];
      if (!this.#hasRoom(member, entry, units)) throw new Refusal("full");
      await query(
        `INSERT INTO entries (log, place, writer, units, stored, body)
         VALUES ($1, $2, $3, $4, $5, $6)`,
        ...[group, position, writer, units, now, body],
      );
      await query(
        "UPDATE logs SET head = $2, hash = $3, admin = $4, seen = $5 WHERE id = $1",
        ...[group, position, entry.hash, access?.admin ?? member.admin, now],
      );
      await charge(transaction, group, writer, units);
      if (access) await grant(transaction, entry, access.writers);
      if (entry.kind === "leave") await revoke(transaction, entry, writer);
      await notify(group);
    });
  }

  /** Resolves to undefined for a token that was never a member's. */
  async read(group: string, writer: string, after: number): Promise<LogPage | undefined> {
    const member = await standing(this.database, group, writer);
    if (!member) return;
    const now = this.clock.now();
    if (member.revoked_at === null && member.seen < now - DAY_MS) {
      const touch = "UPDATE logs SET seen = $2 WHERE id = $1";
      await this.database.write(group, ({ query }) => query(touch, group, now));
    }
    const head = member.revoked_at ?? member.head;
    if (head <= after) return { head, entries: [] };
    const entries = await this.database.query<LogPage["entries"][number]>(
      `SELECT place, body FROM entries WHERE log = $1 AND place > $2 AND place <= $3
       ORDER BY place LIMIT ${PAGE}`,
      ...[group, after, head],
    );
    return { head, entries };
  }

  /** Deletes some of the entries stored before `time`. Resolves to whether there may be more. */
  async expireEntries(time: number): Promise<boolean> {
    const old = await this.database.query<{ log: string; place: number }>(
      `SELECT log, place FROM entries WHERE stored < $1 ORDER BY stored LIMIT ${SWEEP_BATCH}`,
      time,
    );
    for (const [group, rows] of Map.groupBy(old, (row) => row.log)) {
      await this.database.write(group, async (transaction) => {
        const gone = await transaction.query<{ writer: string; units: number }>(
          "DELETE FROM entries WHERE log = $1 AND place <= $2 RETURNING writer, units",
          group,
          Math.max(...rows.map((row) => row.place)),
        );
        for (const { writer, units } of gone) await charge(transaction, group, writer, -units);
      });
    }
    return old.length === SWEEP_BATCH;
  }

  async #create({ query }: Transaction, group: string, admin: string): Promise<void> {
    if ((await query("SELECT 1 FROM logs WHERE id = $1", group)).length > 0) return;
    const [{ count }] = await query<{ count: number }>("SELECT count(*) AS count FROM logs");
    if (count >= this.limits.inboxes * GROUPS_PER_INBOX) throw new Refusal("full");
    await query(
      "INSERT INTO logs (id, head, hash, admin, seen) VALUES ($1, 0, $2, $3, 0)",
      ...[group, NO_ENTRY, admin],
    );
    await query("INSERT INTO members (log, writer) VALUES ($1, $2)", group, admin);
  }

  /** Posts cannot use up the room that a change of key or members needs. */
  #hasRoom(member: Standing, { kind }: Entry, units: number): boolean {
    if (kind === "leave") return true;
    const share = this.limits.share * LOG_SHARE_FACTOR * (kind === "post" ? 1 : 2);
    return member.units + units <= share && member.log_units + units <= share * LOG_SHARES;
  }
}

async function standing(
  queries: Queries,
  group: string,
  writer: string,
): Promise<Standing | undefined> {
  const rows = await queries.query<Standing>(
    `SELECT head, hash, admin, seen, logs.units AS log_units, members.units AS units, revoked_at
     FROM logs JOIN members ON members.log = logs.id WHERE id = $1 AND writer = $2`,
    group,
    writer,
  );
  return rows[0];
}

async function charge({ query }: Transaction, group: string, writer: string, units: number) {
  await query("UPDATE logs SET units = units + $2 WHERE id = $1", group, units);
  const sql = "UPDATE members SET units = units + $3 WHERE log = $1 AND writer = $2";
  await query(sql, group, writer, units);
}

async function grant(transaction: Transaction, entry: Entry, writers: string[]): Promise<void> {
  const added = new Set(writers);
  const current = await transaction.query<{ writer: string }>(
    "SELECT writer FROM members WHERE log = $1 AND revoked_at IS NULL",
    entry.group,
  );
  for (const { writer } of current) {
    if (!added.delete(writer)) await revoke(transaction, entry, writer);
  }
  for (const writer of added) {
    await transaction.query(
      `INSERT INTO members (log, writer) VALUES ($1, $2)
       ON CONFLICT (log, writer) DO UPDATE SET revoked_at = NULL`,
      entry.group,
      writer,
    );
  }
}

/** A revoked token still reads up to `entry`, so that its holder learns why. */
async function revoke({ query }: Transaction, entry: Entry, writer: string): Promise<void> {
  await query(
    "UPDATE members SET revoked_at = $3 WHERE log = $1 AND writer = $2",
    ...[entry.group, writer, entry.position],
  );
  await query(
    `DELETE FROM members WHERE log = $1 AND revoked_at IS NOT NULL AND writer NOT IN (
       SELECT writer FROM members WHERE log = $1 AND revoked_at IS NOT NULL
       ORDER BY revoked_at DESC LIMIT ${MAX_FORMER_MEMBERS})`,
    entry.group,
  );
}
