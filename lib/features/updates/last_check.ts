/** The last check, kept across restarts. An agent can edit it, which can only fake or hide the line. */
import type { DatabaseSync } from "node:sqlite";
import * as z from "zod";
import { Version } from "./service_api.ts";

const NAME = "lastUpdateCheck";

const LastCheck = z.object({ at: z.number(), latest: Version.nullable() })
  .catch({ at: 0, latest: null });
export type LastCheck = z.infer<typeof LastCheck>;

export function readLastCheck(database: DatabaseSync): LastCheck {
  const row = database
    .prepare("SELECT json FROM preferences WHERE name = ? AND json_valid(json, 1)").get(NAME);
  return LastCheck.parse(row && JSON.parse(String(row.json)));
}

export function saveLastCheck(database: DatabaseSync, check: LastCheck): void {
  database.prepare("INSERT OR REPLACE INTO preferences VALUES (?, ?)")
    .run(NAME, JSON.stringify(check));
}
