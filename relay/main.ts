import { systemClock } from "../lib/base/async/clock.ts";
import { print, revoke } from "../lib/os/process/own.ts";
import { VERSION } from "../lib/base/version.ts";
import { claimDatabase, readSecret, readTls } from "./files.ts";
import { HELP, type Options, parseOptions, UsageError } from "./options.ts";
import { serve } from "./serve.ts";
import { PostgresDatabase } from "./store/postgres.ts";
import { SqliteDatabase } from "./store/sqlite.ts";
import { Store } from "./store/store.ts";

/** Runs the relay until SIGTERM or SIGINT. Resolves to the exit code. */
export async function main(argv: string[]): Promise<number> {
  revoke("ffi");
  const wantsJson = argv.includes("--json");
  function answer(json: object, text?: string): void {
    const line = wantsJson ? JSON.stringify(json) : text;
    if (line) print(Deno.stdout, line);
  }
  try {
    const options = parseOptions(argv);
    if (options === "help") answer({ help: HELP }, HELP);
    else if (options === "version") answer({ version: VERSION }, `pond-relay ${VERSION}`);
    else await run(options, (url) => answer({ url, pid: Deno.pid }));
    return 0;
  } catch (error) {
    const kind = error instanceof UsageError ? "usage" : "failed";
    const message = error instanceof Error ? error.message : String(error);
    if (wantsJson) console.error(JSON.stringify({ error: { kind, message } }));
    else log(kind === "usage" ? `${message}\nSee pond-relay --help.` : message);
    return kind === "usage" ? 2 : 1;
  }
}

async function run(options: Options, onListening: (url: string) => void): Promise<void> {
  const { host, port, limits, secretFile } = options;
  const stopped = new Promise<void>((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT"] as const) Deno.addSignalListener(signal, resolve);
  });
  const secret = secretFile && await step("use --secret-file", () => readSecret(secretFile));
  const tls = options.tls && await step("use the TLS files", () => readTls(options.tls!));
  const { store, lock, needsFiles } = await step("open the database", () => openStore(options));
  try {
    // SQLite keeps the files that it has open, so from here on the relay needs to open none.
    if (!needsFiles) revoke("read", "write");
    const relay = await step(
      "listen",
      () => serve(store, { host, port, tls, secret, limits, clock: systemClock, log }),
    );
    log(`started on ${relay.url}`);
    onListening(relay.url);
    await stopped;
    await relay.stop();
  } finally {
    await store.database.close();
    lock?.close();
  }
  log("stopped");
}

function log(line: string): void {
  console.error(`pond-relay: ${line}`);
}

async function step<T>(what: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { message, code } = Object(error);
    throw new Error(`Could not ${what}: ${message || code}`);
  }
}

async function openStore(
  { data, database, limits }: Options,
): Promise<{ store: Store; lock?: Deno.FsFile; needsFiles?: boolean }> {
  if (database) {
    // A password file would work only until file access is revoked, so it is never used.
    Deno.env.set("PGPASSFILE", "/dev/null");
    const postgres = await PostgresDatabase.open(database);
    // Deno counts each connection to a Unix socket as file access, and cannot keep one path of it.
    return {
      store: await Store.open(postgres, limits, systemClock),
      needsFiles: postgres.isOnSocket,
    };
  }
  const { path, lock, reserve } = claimDatabase(data!);
  return { store: await Store.open(new SqliteDatabase(path, reserve), limits, systemClock), lock };
}
