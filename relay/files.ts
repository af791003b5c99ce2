/** The files that the operator names. Each function throws a sentence for them. */
import { createPrivateKey, X509Certificate } from "node:crypto";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { systemClock } from "../lib/base/async/clock.ts";
import { MAX_SECRET_LENGTH } from "../lib/protocol/wire/limits.ts";
import { Reserve } from "./store/reserve.ts";

const MIN_SECRET_LENGTH = 16;
const MAX_FILE_BYTES = 1024 * 1024;

export interface Tls {
  cert: string;
  key: string;
}

/**
 * Makes the SQLite file in `folder`, for this process alone until `lock` closes. A second relay
 * there would store items without waking the first one's streams.
 */
export function claimDatabase(
  folder: string,
): { path: string; lock: Deno.FsFile; reserve: Reserve } {
  const open = (path: string) => Deno.openSync(path, { create: true, write: true, mode: 0o600 });
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = open(join(folder, "relay.lock"));
  if (!lock.tryLockSync(true)) {
    lock.close();
    throw new Error(
      `Another relay is using ${folder}. Stop it, or give both one PostgreSQL with --database.`,
    );
  }
  // Absolute, so that SQLite cannot take it for a `file:` URI.
  const path = resolve(folder, "relay.db");
  // SQLite gives its other files the mode of this one.
  open(path).close();
  const used = [path, `${path}-wal`]
    .reduce((sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
  return {
    path,
    lock,
    reserve: new Reserve(open(join(folder, "relay.reserve")), used, systemClock),
  };
}

/** Only what a friend can paste into one field counts as a secret. */
export function readSecret(path: string): string {
  const secret = readText(path).trim();
  const fits = secret.length >= MIN_SECRET_LENGTH && secret.length <= MAX_SECRET_LENGTH;
  if (!fits || /\p{Cc}/u.test(secret)) {
    throw new Error(
      `It must hold one line of ${MIN_SECRET_LENGTH} to ${MAX_SECRET_LENGTH} characters.`,
    );
  }
  return secret;
}

export function readTls(paths: Tls): Tls {
  const [cert, key] = [paths.cert, paths.key].map(readText);
  const certificate = parsed(
    () => new X509Certificate(cert),
    `${paths.cert} is not a PEM certificate.`,
  );
  const privateKey = parsed(
    () => createPrivateKey(key),
    `${paths.key} is not a PEM private key without a passphrase.`,
  );
  if (!certificate.checkPrivateKey(privateKey)) {
    throw new Error("The key does not belong to the certificate.");
  }
  return { cert, key };
}

/** Without the BOM and the carriage returns that an editor may have added. */
function readText(path: string): string {
  const { isFile, size } = Deno.statSync(path);
  if (!isFile || size > MAX_FILE_BYTES) throw new Error(`${path} is not a file of at most 1 MiB.`);
  const bytes = Deno.readFileSync(path);
  const decode = () => new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  return parsed(decode, `${path} is not UTF-8 text.`).replaceAll("\r\n", "\n");
}

function parsed<T>(parse: () => T, complaint: string): T {
  try {
    return parse();
  } catch {
    throw new Error(complaint);
  }
}
