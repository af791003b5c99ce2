import type { DatabaseSync } from "node:sqlite";
import type { LineComment, Remark } from "./api.ts";
import { Comments, StoredRemark } from "./comments.ts";
import { MAX_REMARKS } from "./limits.ts";

/** What the owner has marked and written while reviewing. */
export class ReviewNotes {
  constructor(private database: DatabaseSync) {}

  /** For each viewed file, the hash that its diff had. */
  viewed(agent: string): Map<unknown, unknown> {
    const rows = this.database.prepare("SELECT path, hash FROM viewed WHERE agent = ?").all(agent);
    return new Map(rows.map(({ path, hash }) => [path, hash]));
  }

  setViewed(agent: string, path: string, hash: string | null): void {
    if (hash === null) {
      this.database.prepare("DELETE FROM viewed WHERE agent = ? AND path = ?").run(agent, path);
    } else {
      this.database.prepare("INSERT OR REPLACE INTO viewed VALUES (?, ?, ?)")
        .run(agent, path, hash);
    }
  }

  comments(agent: string): LineComment[] {
    const row = this.database.prepare(
      "SELECT json FROM comments WHERE agent = ? AND json_valid(json, 1)",
    ).get(agent);
    return Comments.safeParse(JSON.parse(String(row?.json ?? "[]"))).data ?? [];
  }

  setComments(agent: string, comments: LineComment[]): void {
    this.database.prepare("INSERT OR REPLACE INTO comments VALUES (?, ?)").run(
      agent,
      JSON.stringify(comments),
    );
  }

  /** Oldest first. */
  remarks(agent: string): Remark[] {
    return this.database.prepare(
      "SELECT json FROM remarks WHERE agent = ? AND json_valid(json, 1) ORDER BY rowid",
    ).all(agent).flatMap(({ json }) => StoredRemark.safeParse(JSON.parse(String(json))).data ?? []);
  }

  /** Adds them, or replaces those of the same id. */
  setRemarks(agent: string, remarks: Remark[]): void {
    const set = this.database.prepare(
      "INSERT INTO remarks VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET json = excluded.json",
    );
    for (const remark of remarks) set.run(agent, remark.id, JSON.stringify(remark));
    const rank = ({ state }: Remark) => ["closed", "sent", "offered", "chosen"].indexOf(state);
    const all = this.remarks(agent).sort((a, b) => rank(a) - rank(b));
    this.removeRemarks(agent, all.slice(0, -MAX_REMARKS));
  }

  removeRemarks(agent: string, remarks: Remark[]): void {
    const remove = this.database.prepare("DELETE FROM remarks WHERE agent = ? AND id = ?");
    for (const { id } of remarks) remove.run(agent, id);
  }
}
