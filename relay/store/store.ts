import { DAY_MS } from "../../lib/base/async/clock.ts";
import type { Clock } from "../../lib/base/async/clock.ts";
import { IDLE_MS, type Limits, LOG_RETENTION_FACTOR } from "../limits.ts";
import type { Database } from "./database.ts";
import { Inboxes } from "./inboxes.ts";
import { Logs } from "./logs.ts";
import { migrate } from "./schema.ts";

/** Everything that a relay keeps, on either database. */
export class Store {
  readonly inboxes: Inboxes;
  readonly logs: Logs;

  /** Brings the schema up to date. Closes `database` if it cannot. */
  static async open(database: Database, limits: Limits, clock: Clock): Promise<Store> {
    try {
      await migrate(database);
    } catch (error) {
      await database.close();
      throw error;
    }
    return new Store(database, limits, clock);
  }

  private constructor(
    readonly database: Database,
    private readonly limits: Limits,
    private readonly clock: Clock,
  ) {
    this.inboxes = new Inboxes(database, limits, clock);
    this.logs = new Logs(database, limits, clock);
  }

  /** Deletes what is past retention, in small steps so that requests are served between them. */
  async sweep(stop?: AbortSignal): Promise<void> {
    const now = this.clock.now();
    const retention = this.limits.retentionDays * DAY_MS;
    const steps = [
      () => this.inboxes.expireItems(now - retention),
      () => this.logs.expireEntries(now - retention * LOG_RETENTION_FACTOR),
    ];
    for (const step of steps) {
      let more = true;
      while (more && !stop?.aborted) more = await step();
    }
    for (const table of ["inboxes", "logs"]) {
      const idle = `FROM ${table} WHERE seen < $1`;
      const rows = await this.database.query<{ id: string }>(`SELECT id ${idle}`, now - IDLE_MS);
      for (const { id } of rows) {
        if (stop?.aborted) return;
        const sql = `DELETE ${idle} AND id = $2`;
        await this.database.write(id, ({ query }) => query(sql, now - IDLE_MS, id));
      }
    }
  }
}
