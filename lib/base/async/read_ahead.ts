import { Changes } from "./changes.ts";

/**
 * Calls `next` over and over, also while the consumer is busy, and yields all that has gathered.
 * It pauses while `limit` values wait. An error from `next` ends it, after the values before it.
 */
export async function* readAhead<T>(next: () => Promise<T[]>, limit: number): AsyncGenerator<T[]> {
  const changes = new Changes();
  const gathered: T[] = [];
  let hasFailed = false;
  const reading = (async () => {
    while (await changes.until(() => gathered.length < limit, {})) {
      for (const value of await next()) gathered.push(value);
      changes.notify();
    }
  })();
  reading.catch(() => {
    hasFailed = true;
    changes.notify();
  });
  while (await changes.until(() => gathered.length > 0 || hasFailed, {})) {
    if (gathered.length === 0) return await reading;
    const batch = gathered.splice(0);
    changes.notify();
    yield batch;
  }
}
