import { delay } from "./async/deadline.ts";

const MAX_TRIES = 250;
const PAUSE_MS = 10;

/**
 * Waits for the clock that dates the files on `folder`'s disk to tick, and resolves with its time.
 * Every earlier change is older than that, and no later one is. Null if it ticks too seldom.
 * Deno gives `ctime` in whole seconds, so that wait can take one.
 */
export async function nextDiskTime(
  folder: string,
  kind: "mtime" | "ctime",
): Promise<number | null> {
  const probe = await Deno.makeTempFile({ dir: folder });
  try {
    using file = await Deno.open(probe, { write: true });
    const now = async () => (await file.stat())[kind]!.getTime();
    const start = await now();
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      await delay(PAUSE_MS);
      await file.write(Uint8Array.of(0));
      const time = await now();
      if (time > start) return time;
    }
    return null;
  } finally {
    await Deno.remove(probe);
  }
}
