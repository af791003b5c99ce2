import { delay } from "../../../lib/base/async/deadline.ts";
import { Child } from "../../../tests/relay/support/child.ts";
import { freePort, type Scope } from "../../../tests/relay/support/scope.ts";
import { findOrInstall } from "../conda.ts";

const VERSION = "2.21.0";

export const findNtfy = (): Promise<string> => findOrInstall("ntfy", VERSION);

/** Runs ntfy with a SQLite cache that is synced before each answer, and no rate limit. */
export async function startNtfy(scope: Scope, ntfy: string) {
  const [port, file, config] = [freePort(), scope.path("ntfy.db"), scope.path("ntfy.yml")];
  Deno.writeTextFileSync(config, "");
  const settings = {
    "config": config,
    "listen-http": `127.0.0.1:${port}`,
    // In the file's name, the settings reach every connection of ntfy's pool. A start-up query
    // would reach only one.
    "cache-file": `${file}?_journal_mode=WAL&_synchronous=FULL`,
    "visitor-request-limit-exempt-hosts": "127.0.0.1",
  };
  const args = ["serve", ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)];
  const child = new Child(ntfy, { args });
  scope.defer(async () => void await child.stop("SIGKILL"));
  const [, version] = await child.prints(/Listening on .*ntfy ([\d.]+)/);
  await untilHealthy(port);
  return { port, file, child, version };
}

/** ntfy prints that it is listening just before it does. */
async function untilHealthy(port: number): Promise<void> {
  for (let tries = 0; tries < 100; tries++) {
    const response = await fetch(`http://127.0.0.1:${port}/v1/health`).catch(() => undefined);
    if (response) return await response.body?.cancel();
    await delay(50);
  }
  throw new Error("ntfy did not start.");
}
