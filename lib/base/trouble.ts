/**
 * Names what the computer lacks or has broken, whoever met it: Deno, node, SQLite or another
 * program. Their text is only matched, and never passed on.
 */
import { Refusal } from "./refusal.ts";
import { trouble, TROUBLES } from "./refusals.ts";

type Trouble = keyof typeof TROUBLES;

/** The C library's words on Linux and macOS, which Deno, node and most programs quote. */
const WORDS: [RegExp, Trouble][] = [
  [/no space left on device/i, "disk-full"],
  [/dis[kc] quota exceeded/i, "quota-full"],
  [/read-only file system/i, "disk-read-only"],
  [/input\/output error|stale (NFS )?file handle/i, "disk-error"],
  [/too many open files|file table overflow|\.so[.\d]*: .*Error 24$/im, "no-descriptors"],
  [/(fork|spawn|thread).*resource temporarily unavailable/i, "no-processes"],
  [/cannot allocate memory|out of memory/i, "no-memory"],
  [
    /(working directory|(cannot|could not|unable to) (access|change to|open|read)).*: operation not permitted/i,
    "not-permitted",
  ],
];

const CODES: Record<string, Trouble> = {
  ENOSPC: "disk-full",
  EDQUOT: "quota-full",
  EROFS: "disk-read-only",
  EIO: "disk-error",
  EMFILE: "no-descriptors",
  ENFILE: "no-descriptors",
  EAGAIN: "no-processes",
  ENOMEM: "no-memory",
};

/** These can mean much else to code that expects them, so they count only when nothing did. */
const LAST_CODES: Record<string, Trouble> = {
  EACCES: "no-permission",
  EPERM: "not-permitted",
  ENOENT: "file-missing",
  ENOTDIR: "file-missing",
};

const SQLITE_WORDS: [RegExp, Trouble][] = [
  [/disk is full/, "disk-full"],
  [/malformed|not a database|unsupported file format/, "data-unreadable"],
  [/readonly database/, "data-read-only"],
  [/is locked/, "data-locked"],
];

/** As much as SQLite takes to open a database. */
const PROBE_BYTES = 64 * 1024;

let databaseFolder: string | undefined;

/** SQLite drops the system's reason for most failures. A trial write in `folder` then finds it. */
export function explainDatabasesIn(folder: string): void {
  databaseFolder = folder;
}

/** From the error output of a program that failed. */
export function troubleIn(text: string): Refusal | null {
  return match(WORDS, text);
}

/** Null when `error` is about something else. */
export function troubleOf(error: unknown): Refusal | null {
  if (error instanceof Refusal) return Object.hasOwn(TROUBLES, error.failure.code) ? error : null;
  if (!(error instanceof Error)) return null;
  const code = codeOf(error);
  if (Object.hasOwn(CODES, code)) return trouble(CODES[code]);
  if (code !== "ERR_SQLITE_ERROR") {
    // What follows the number is a path, which could say anything.
    return troubleIn(error.message.split("(os error")[0]) ?? troubleOf(error.cause);
  }
  if (!/disk I\/O error|unable to open/.test(error.message)) {
    return match([...SQLITE_WORDS, ...WORDS], error.message);
  }
  return (databaseFolder ? troubleWriting(databaseFolder) : null) ?? trouble("disk-error");
}

/** For an error that nothing expected. Null when it is a fault of Pond's own. */
export function explain(error: unknown): Refusal | null {
  if (error instanceof Refusal) return error;
  const code = codeOf(error);
  return troubleOf(error) ?? (Object.hasOwn(LAST_CODES, code) ? trouble(LAST_CODES[code]) : null);
}

/** Writes a small file in `folder`, removes it, and says what stood in the way. */
export function troubleWriting(folder: string): Refusal | null {
  const path = `${folder}/.trial-${crypto.randomUUID()}`;
  try {
    using file = Deno.openSync(path, { createNew: true, write: true, mode: 0o600 });
    Deno.removeSync(path);
    // Random, since some disks store zeros in no space.
    let bytes = crypto.getRandomValues(new Uint8Array(PROBE_BYTES));
    while (bytes.length > 0) bytes = bytes.subarray(file.writeSync(bytes));
    file.syncDataSync();
    return null;
  } catch (error) {
    return explain(error);
  }
}

/** Throws unless this process could open `count` more files. */
export function requireDescriptors(count: number): void {
  const files: Deno.FsFile[] = [];
  try {
    while (files.length < count) files.push(Deno.openSync("/dev/null"));
  } catch (error) {
    throw troubleOf(error) ?? error;
  } finally {
    for (const file of files) file.close();
  }
}

/** Such as "ENOENT", or empty. */
export function codeOf(error: unknown): string {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" && /^E[A-Z_]{1,40}$/.test(code) ? code : "";
}

function match(table: [RegExp, Trouble][], text: string): Refusal | null {
  const found = table.find(([words]) => words.test(text));
  return found ? trouble(found[1]) : null;
}
