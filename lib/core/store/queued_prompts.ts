import type { DatabaseSync } from "node:sqlite";
import * as z from "zod";
import { AgentId, TypedText, Uuid } from "../../base/text/checked.ts";
import { durably } from "./database.ts";

const StoredPrompt = z.object({
  id: Uuid,
  agent: AgentId,
  text: TypedText,
  /** 1 from just before it is pasted. */
  isSending: z.literal([0, 1]).catch(1),
});
export type StoredPrompt = z.infer<typeof StoredPrompt>;

/** The agents' queues as they are stored. Nothing here shows who wrote a row. */
export class QueuedPrompts {
  constructor(private database: DatabaseSync) {}

  all(): StoredPrompt[] {
    return this.database.prepare("SELECT * FROM queue ORDER BY rowid").all()
      .flatMap((row) => StoredPrompt.safeParse(row).data ?? []);
  }

  /** Replaces one agent's queue, whole or not at all. */
  replace(agent: string, prompts: StoredPrompt[]): void {
    const { database } = this;
    const insert = database.prepare(
      "INSERT OR REPLACE INTO queue (id, agent, text, isSending) VALUES (?, ?, ?, ?)",
    );
    durably(database, () => {
      database.exec("BEGIN IMMEDIATE");
      try {
        database.prepare("DELETE FROM queue WHERE agent = ?").run(agent);
        for (const { id, text, isSending } of prompts) {
          insert.run(id, agent, text, isSending);
        }
        database.exec("COMMIT");
      } finally {
        if (database.isTransaction) database.exec("ROLLBACK");
      }
    });
  }
}
