import type { DatabaseSync } from "node:sqlite";
import type { LineComment } from "./api.ts";
import { Comments } from "./comments.ts";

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
}
