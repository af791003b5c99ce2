import { createPrivateKey, X509Certificate } from "node:crypto";
import { join } from "node:path";
import { systemClock } from "../lib/async/clock.ts";
import { MAX_SECRET_LENGTH } from "../lib/wire/limits.ts";
import { HELP, type Options, parseOptions, UsageError } from "./options.ts";
import { serve, type ServeOptions } from "./serve.ts";
import { PostgresDatabase } from "./store/postgres.ts";
import { SqliteDatabase } from "./store/sqlite.ts";
import { Store } from "./store/store.ts";

const MIN_SECRET_LENGTH = 16;
const MAX_FILE_BYTES = 1024 * 1024;

/** Runs the relay until SIGTERM or SIGINT. Resolves to the exit code. */
export async function main(argv: string[]): Promise<number> {
  Deno.permissions.revokeSync({ name: "ffi" });
  try {
    const options = parseOptions(argv);
    if (options === "help") console.log(HELP);
    else await run(options);
    return 0;
  } catch (error) {
    log(error instanceof Error ? error.message : String(error));
    if (!(error instanceof UsageError)) return 1;
    console.error("See pond-relay --help.");
    return 2;
  }
}

async function run(options: Options): Promise<void> {
  const { host, port, limits, secretFile } = options;
  const stopped = new Promise<void>((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT"] as const) Deno.addSignalListener(signal, resolve);
  });
  const secret = secretFile && await step("use --secret-file", () => readSecret(secretFile));
  const tls = options.tls && await step("use the TLS files", () => readTls(options.tls!));
  const store = await step("open the database", () => openStore(options));
  try {
    // SQLite keeps the files that it has open, so from here on the relay needs to open none.
    for (const name of ["read", "write"] as const) Deno.permissions.revokeSync({ name });
    const relay = await step(
      "listen",
      () => serve(store, { host, port, tls, secret, limits, clock: systemClock, log }),
    );
    log(`started on ${relay.url}`);
    await stopped;
    await relay.stop();
  } finally {
    await store.database.close();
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

async function openStore({ data, database, limits }: Options): Promise<Store> {
  Deno.mkdirSync(data, { recursive: true, mode: 0o700 });
  const file = join(data, "relay.db");
  // SQLite gives its other files the mode of this one.
  if (!database) Deno.openSync(file, { create: true, write: true, mode: 0o600 }).close();
  // A password file would work only until file access is revoked, so it is never used.
  Deno.env.set("PGPASSFILE", "/dev/null");
  const opened = database ? await PostgresDatabase.open(database) : new SqliteDatabase(file);
  return await Store.open(opened, limits, systemClock);
}

function readSecret(path: string): string {
  const secret = readSmallFile(path).trim();
  if (secret.length < MIN_SECRET_LENGTH || secret.length > MAX_SECRET_LENGTH) {
    throw new Error(`It must hold ${MIN_SECRET_LENGTH} to ${MAX_SECRET_LENGTH} characters.`);
  }
  return secret;
}

function readTls(paths: { cert: string; key: string }): ServeOptions["tls"] {
  const [cert, key] = [paths.cert, paths.key].map(readSmallFile);
  if (!new X509Certificate(cert).checkPrivateKey(createPrivateKey(key))) {
    throw new Error("The key does not belong to the certificate.");
  }
  return { cert, key };
}

function readSmallFile(path: string): string {
  const { isFile, size } = Deno.statSync(path);
  if (!isFile || size > MAX_FILE_BYTES) throw new Error(`${path} is not a file of at most 1 MiB.`);
  return Deno.readTextFileSync(path);
}
