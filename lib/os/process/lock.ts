import { delay } from "../../base/async/deadline.ts";
import { openLock } from "../home.ts";

const POLL_MS = 50;

/** Null if another process still holds it after `waitMs`. */
export async function takeLock(path: string, waitMs: number): Promise<Deno.FsFile | null> {
  const lock = openLock(path);
  for (let waited = 0; !lock.tryLockSync(true); waited += POLL_MS) {
    if (waited >= waitMs) {
      lock.close();
      return null;
    }
    await delay(POLL_MS);
  }
  return lock;
}
