import type { Clock } from "../../lib/base/async/clock.ts";
import type { Bytes } from "../../lib/protocol/wire/bytes.ts";
import { itemDigest, itemKind } from "../../lib/protocol/wire/item.ts";
import { type InboxRequest, type ItemName, Refusal } from "../../lib/protocol/wire/requests.ts";
import { type Limits, PAGE, SWEEP_BATCH, unitsOf } from "../limits.ts";
import type { Database, Queries, Transaction } from "./database.ts";

interface StoredItem {
  serial: number;
  body: Uint8Array;
}

interface Freed {
  writer: string;
  units: number;
}

/**
 * Inboxes, their writers and their waiting items. Each writer has its own share and its own rising
 * serial, so no writer's items take room from another's or queue in front of them. An inbox's id is
 * also its lock and its channel.
 */
export class Inboxes {
  constructor(
    private readonly database: Database,
    private readonly limits: Limits,
    private readonly clock: Clock,
  ) {}

  async exists(inbox: string): Promise<boolean> {
    return (await this.database.query("SELECT 1 FROM inboxes WHERE id = $1", inbox)).length > 0;
  }

  /** Creates the inbox or replaces its writers. A writer that goes takes its items with it. */
  put(inbox: string, { revision, writers }: InboxRequest): Promise<void> {
    return this.database.write(inbox, async ({ query }) => {
      const [known] = await query<{ revision: number }>(
        "SELECT revision FROM inboxes WHERE id = $1",
        inbox,
      );
      if (known && known.revision > revision) return;
      if (!known) {
        const [{ count }] = await query<{ count: number }>("SELECT count(*) AS count FROM inboxes");
        if (count >= this.limits.inboxes) throw new Refusal("full");
      }
      await query(
        `INSERT INTO inboxes (id, revision, seen) VALUES ($1, $2, $3)
         ON CONFLICT (id) DO UPDATE SET revision = $2, seen = $3`,
        inbox,
        revision,
        this.clock.now(),
      );
      const added = new Map(writers.map(({ writer, ttl }) => [writer, ttl]));
      const rows = await query<{ writer: string }>(
        "SELECT writer FROM writers WHERE inbox = $1",
        inbox,
      );
      for (const { writer } of rows) {
        if (added.delete(writer)) continue;
        await query("DELETE FROM writers WHERE inbox = $1 AND writer = $2", inbox, writer);
      }
      for (const [writer, ttl] of added) {
        const sql = "INSERT INTO writers (inbox, writer, expires) VALUES ($1, $2, $3)";
        await query(sql, inbox, writer, ttl === undefined ? null : this.clock.now() + ttl);
      }
    });
  }

  async post(inbox: string, writer: string, item: Bytes): Promise<void> {
    const [kind, digest, units] = [itemKind(item), itemDigest(item), unitsOf(item)];
    const now = this.clock.now();
    const find = ({ query }: Queries) =>
      query<{ serial: number; units: number }>(
        `SELECT serial, units FROM writers
         WHERE inbox = $1 AND writer = $2 AND (expires IS NULL OR expires > $3)`,
        ...[inbox, writer, now],
      );
    // A stranger is turned away before the lock, so that they cannot hold up the inbox's friends.
    if ((await find(this.database)).length === 0) throw new Refusal("denied");
    await this.database.write(inbox, async ({ query, notify }) => {
      const [held] = await find({ query });
      if (!held) throw new Refusal("denied");
      if (held.units > 0) {
        const same = await query(`SELECT 1 FROM items WHERE ${BY_DIGEST}`, inbox, writer, digest);
        if (same.length > 0) return;
        if (kind === "join") throw new Refusal("used");
      }
      if (held.units + units > this.limits.share) throw new Refusal("full");
      await query(
        "UPDATE writers SET serial = serial + 1, units = units + $3 WHERE inbox = $1 AND writer = $2",
        inbox,
        writer,
        units,
      );
      await query(
        `INSERT INTO items (inbox, writer, serial, digest, units, stored, body)
         VALUES ($1, $2, $3, $4, $5, $6, $7)`,
        ...[inbox, writer, held.serial + 1, digest, units, now, item],
      );
      await notify(inbox);
    });
  }

  /** The writers that have items waiting, each with the serial of its latest. */
  waiting(inbox: string): Promise<{ writer: string; serial: number }[]> {
    return this.database.query(
      "SELECT writer, serial FROM writers WHERE inbox = $1 AND units > 0",
      inbox,
    );
  }

  read(inbox: string, writer: string, after: number): Promise<StoredItem[]> {
    return this.database.query(
      `SELECT serial, body FROM items WHERE inbox = $1 AND writer = $2 AND serial > $3
       ORDER BY serial LIMIT ${PAGE}`,
      inbox,
      writer,
      after,
    );
  }

  acknowledge(inbox: string, items: ItemName[]): Promise<void> {
    return this.database.write(inbox, async (transaction) => {
      for (const { writer, digest } of items) {
        const sql = `DELETE FROM items WHERE ${BY_DIGEST} RETURNING writer, units`;
        await free(transaction, inbox, await transaction.query<Freed>(sql, inbox, writer, digest));
      }
    });
  }

  /** Deletes some of the items stored before `time`. Resolves to whether there may be more. */
  async expireItems(time: number): Promise<boolean> {
    const old = await this.database.query<{ inbox: string }>(
      `SELECT inbox FROM items WHERE stored < $1 LIMIT ${SWEEP_BATCH}`,
      time,
    );
    for (const inbox of new Set(old.map((row) => row.inbox))) {
      await this.database.write(inbox, async (transaction) => {
        const sql = "DELETE FROM items WHERE inbox = $1 AND stored < $2 RETURNING writer, units";
        await free(transaction, inbox, await transaction.query<Freed>(sql, inbox, time));
      });
    }
    return old.length === SWEEP_BATCH;
  }
}

/**
 * The `|| ''` keeps the planner off the primary key, through which it would search all of a
 * writer's items.
 */
const BY_DIGEST = "digest = $3 AND inbox || '' = $1 AND writer || '' = $2";

async function free({ query }: Transaction, inbox: string, items: Freed[]): Promise<void> {
  for (const [writer, own] of Map.groupBy(items, (item) => item.writer)) {
    const units = own.reduce((sum, item) => sum + item.units, 0);
    const sql = "UPDATE writers SET units = units - $3 WHERE inbox = $1 AND writer = $2";
    await query(sql, inbox, writer, units);
  }
}
