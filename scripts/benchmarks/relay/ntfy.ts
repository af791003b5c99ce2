import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { delay } from "../../../lib/base/async/deadline.ts";
import { Child } from "../../../tests/relay/support/child.ts";
import { freePort, type Scope } from "../../../tests/relay/support/scope.ts";

const VERSION = "2.21.0";
const PREFIX = fileURLToPath(new URL("../../../.tools/ntfy", import.meta.url));

function onPath(name: string): string | undefined {
  const folders = (Deno.env.get("PATH") ?? "").split(":");
  return folders.map((folder) => `${folder}/${name}`).find(existsSync);
}

export async function findNtfy(): Promise<string> {
  const installed = `${PREFIX}/bin/ntfy`;
  const found = onPath("ntfy") ?? (existsSync(installed) ? installed : undefined);
  if (found) return found;
  const args = ["create", "-y", "-p", PREFIX, "-c", "conda-forge", `ntfy=${VERSION}`];
  const micromamba = onPath("micromamba");
  if (!micromamba) {
    throw new Error(
      `This needs the ntfy server. Put it on PATH, or run: micromamba ${args.join(" ")}`,
    );
  }
  console.error(`Installing ntfy ${VERSION} into .tools/`);
  const install = new Child(micromamba, { args });
  if (!(await install.ended).success) throw new Error(`Could not install ntfy:\n${install.output}`);
  return installed;
}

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
