import arg from "arg";
import { isLoopback } from "../lib/protocol/wire/relay_address.ts";
import type { Tls } from "./files.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";

export class UsageError extends Error {}

export interface Options {
  host: string;
  port: number;
  /** At least one of these two is given. */
  data?: string;
  database?: string;
  tls?: Tls;
  secretFile?: string;
  limits: Limits;
}

const LIMIT_FLAGS = {
  "--share": { name: "share", least: 8, most: 1_000_000 },
  "--rate": { name: "rate", least: 1, most: 1_000_000 },
  "--retention-days": { name: "retentionDays", least: 1, most: 365 },
  "--max-inboxes": { name: "inboxes", least: 1, most: 1_000_000 },
  "--max-connections": { name: "connections", least: 1, most: 1_000_000 },
  "--max-per-address": { name: "connectionsPerAddress", least: 1, most: 1_000_000 },
} as const;

export const HELP = `Usage: pond-relay --listen HOST:PORT (--data DIR | --database URL) [options]

Stores and forwards sealed items between Ponds.

  --listen HOST:PORT     Where to listen. Port 0 picks a free one.
  --data DIR             The folder for the SQLite database.
  --database URL         Use PostgreSQL instead: postgres://USER@HOST/NAME
  --tls-cert FILE        Serve HTTPS with this PEM certificate chain,
  --tls-key FILE         and this key.
  --secret-file FILE     Create inboxes only for Ponds that know this file's text.
  --share N              Items that one friend may have waiting (${DEFAULT_LIMITS.share}).
  --rate N               Requests a second for one token or key (${DEFAULT_LIMITS.rate}).
  --retention-days N     How long an unread item is kept (${DEFAULT_LIMITS.retentionDays}).
  --max-inboxes N        Inboxes on this relay (${DEFAULT_LIMITS.inboxes}).
  --max-connections N    Open connections (${DEFAULT_LIMITS.connections}).
  --max-per-address N    Open connections from one address (${DEFAULT_LIMITS.connectionsPerAddress}; none when
                         listening on loopback, where all come from a proxy).
  --json                 Print {"url", "pid"} once listening, and a failure as JSON.
  --version              Show the version.
  -h, --help             Show this text.`;

/** Throws `UsageError`, whose message never quotes a value: the database URL may hold a password. */
export function parseOptions(argv: string[]): Options | "help" | "version" {
  const flags = parseFlags(argv);
  if (flags["--help"]) return "help";
  if (flags["--version"]) return "version";
  const { "--listen": listen, "--data": data, "--database": database } = flags;
  const { "--tls-cert": cert, "--tls-key": key, "--secret-file": secretFile } = flags;
  if (!listen || !(data || database)) {
    throw new UsageError("--listen is required, with --data or --database.");
  }
  const address = /^(\[[\da-f:.]+\]|[\w.-]+):(\d{1,5})$/i.exec(listen);
  if (!address || Number(address[2]) > 65_535) {
    throw new UsageError("--listen takes HOST:PORT, such as 127.0.0.1:8470 or [::]:443.");
  }
  if (database !== undefined && !/^postgres(ql)?:\/\//.test(database)) {
    throw new UsageError("--database takes a URL that starts with postgres://.");
  }
  // The driver would take the start of such a password for the host, and quote it in its error.
  if (database && /^[^/]*\/\/[^/?#]*[/?#].*@/s.test(database)) {
    throw new UsageError(
      "--database needs each / ? # or @ in a password or value percent-encoded.",
    );
  }
  if (!cert !== !key) throw new UsageError("--tls-cert and --tls-key go together.");

  const limits = { ...DEFAULT_LIMITS };
  if (isLoopback(address[1])) limits.connectionsPerAddress = Infinity;
  for (const [flag, { name, least, most }] of Object.entries(LIMIT_FLAGS)) {
    const text = flags[flag];
    if (text === undefined) continue;
    if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most) {
      throw new UsageError(`${flag} takes a whole number from ${least} to ${most}.`);
    }
    limits[name] = Number(text);
  }
  const [host, port] = [address[1].replace(/[[\]]/g, ""), Number(address[2])];
  const tls = cert && key ? { cert, key } : undefined;
  return { host, port, data, database, tls, secretFile, limits };
}

function parseFlags(argv: string[]): Record<string, string | undefined> {
  const names = ["--listen", "--data", "--database", "--tls-cert", "--tls-key", "--secret-file"];
  const spec = Object.fromEntries([...names, ...Object.keys(LIMIT_FLAGS)].map((n) => [n, String]));
  const switches = { "--json": Boolean, "--version": Boolean, "--help": Boolean, "-h": "--help" };
  try {
    const { _: rest, ...flags } = arg({ ...spec, ...switches }, { argv });
    if (rest.length > 0) throw new UsageError("It takes only options, each starting with --.");
    // An unset shell variable must not quietly turn off TLS or the secret.
    const empty = Object.entries(flags).find(([, value]: [string, unknown]) => value === "");
    if (empty) throw new UsageError(`${empty[0]} is empty.`);
    return flags as unknown as Record<string, string | undefined>;
  } catch (error) {
    throw error instanceof arg.ArgError ? new UsageError(error.message) : error;
  }
}
