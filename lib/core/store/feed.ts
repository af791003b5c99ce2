import type { DatabaseSync } from "node:sqlite";
import * as z from "zod";
import type { Clock } from "../../base/async/clock.ts";
import { FEED_ENTRIES_EACH, FEED_PAGE } from "../../base/limits.ts";
import { logFault } from "../../base/log.ts";
import { troubleOf } from "../../base/trouble.ts";

export interface FeedEntry {
  /** Rises with time. */
  id: number;
  /** Null when no agent is concerned, as for a request from an unknown process. */
  agent: string | null;
  at: string;
  kind: "status" | "progress" | "request" | "grant" | "refusal";
  /** Outside text when `kind` is "progress". */
  text: string;
  /** How many times in a row it happened. A repeat takes the place of the entry before it. */
  count: number;
  /** What the agent asked or last said. Outside text, which lasts only as long as the daemon. */
  says: string | null;
}

const MAX_QUOTES = 5000;

const Entry: z.ZodType<Omit<FeedEntry, "says">> = z.object({
  id: z.int(),
  agent: z.string().nullable(),
  at: z.iso.datetime(),
  kind: z.enum(["status", "progress", "request", "grant", "refusal"]),
  text: z.string(),
  count: z.int(),
});

/** What each agent did and tried. Its limit is for each kind, so chatter cannot bury a refusal. */
export class Feed {
  onEntry: (entry: FeedEntry) => void = () => {};
  /** By entry, oldest first. */
  #quotes = new Map<number, string>();

  constructor(private database: DatabaseSync, private clock: Clock) {}

  /** Never throws: a full disk must not stop the thing that is being noted. */
  add(agent: string | null, kind: FeedEntry["kind"], text: string): void {
    try {
      this.onEntry({ ...Entry.parse(this.#insert(agent, kind, text)), says: null });
    } catch (error) {
      if (!troubleOf(error)) logFault("feed", error);
    }
  }

  list({ agent, before }: { agent?: string; before?: number }): FeedEntry[] {
    const filter = agent === undefined ? "" : "AND agent = :agent";
    return this.database
      .prepare(
        `SELECT * FROM feed WHERE id < :before ${filter} ORDER BY id DESC LIMIT ${FEED_PAGE}`,
      )
      .all({ before: before ?? Number.MAX_SAFE_INTEGER, ...(agent === undefined ? {} : { agent }) })
      .flatMap((row) => Entry.safeParse(row).data ?? [])
      .map((entry) => ({ ...entry, says: this.#quotes.get(entry.id) ?? null }));
  }

  /** Returns a function that puts the agent's words, in memory, on what is now its newest status. */
  quoter(agent: string): (says: string) => void {
    const entry = Entry.safeParse(
      this.database.prepare(
        "SELECT * FROM feed WHERE agent = ? AND kind = 'status' ORDER BY id DESC LIMIT 1",
      ).get(agent),
    ).data;
    return (says) => {
      if (!entry) return;
      this.#quotes.set(entry.id, says);
      if (this.#quotes.size > MAX_QUOTES) this.#quotes.delete(this.#quotes.keys().next().value!);
      this.onEntry({ ...entry, says });
    };
  }

  #insert(agent: string | null, kind: string, text: string): unknown {
    const entry = { agent, kind, text, at: new Date(this.clock.now()).toISOString() };
    const repeated = this.database.prepare(
      `DELETE FROM feed WHERE kind = :kind AND text = :text
       AND id = (SELECT max(id) FROM feed WHERE agent IS :agent) RETURNING count`,
    ).all({ agent, kind, text })[0];
    if (!repeated) {
      this.database.prepare(
        `DELETE FROM feed WHERE id IN (SELECT id FROM feed WHERE agent IS :agent AND kind = :kind
         ORDER BY id DESC LIMIT -1 OFFSET ${FEED_ENTRIES_EACH - 1})`,
      ).run({ agent, kind });
    }
    return this.database.prepare(
      `INSERT INTO feed (agent, at, kind, text, count) VALUES (:agent, :at, :kind, :text, :count)
       RETURNING *`,
    ).all({ ...entry, count: Number(repeated?.count ?? 0) + 1 })[0];
  }
}
