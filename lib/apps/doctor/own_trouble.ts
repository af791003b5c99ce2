import type { DatabaseSync } from "node:sqlite";
import type { Failure } from "../../base/refusal.ts";
import { requireDescriptors } from "../../base/trouble.ts";
import { checkDatabase } from "../../core/store/database.ts";
import { run } from "../../os/process/run.ts";
import { failureOf } from "../../protocol/answer.ts";

/** What a terminal leaves spare, and enough to open one. */
const DESCRIPTORS = 48;

/** Tries, under the daemon's own limits, what starting an agent takes. */
export async function ownTrouble(database: DatabaseSync): Promise<Failure | null> {
  try {
    requireDescriptors(DESCRIPTORS);
    checkDatabase(database);
  } catch (error) {
    return failureOf(error);
  }
  const options = { args: [], cwd: "/", env: {}, timeoutMs: 5000, maxBytes: 0 };
  return (await run("/usr/bin/true", options)).trouble?.failure ?? null;
}
