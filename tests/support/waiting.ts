import { kernel } from "../../lib/os/platform/kernel.ts";

/** How long a test waits for anything. It only bounds a failure. */
export const PATIENCE_MS = 45_000;

/** For what sends no event, such as another process ending: resolves with `find`'s truthy result. */
export async function eventually(find, what = find.toString()) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS;) {
    const found = await find();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  throw new Error(`Timed out waiting for ${what}`);
}

export function isAlive(pid) {
  return kernel.process(pid)?.zombie === false;
}

export function ended(pid) {
  return eventually(() => !isAlive(pid), `process ${pid} to end`);
}
