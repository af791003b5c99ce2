import { existsSync, readdirSync } from "node:fs";
import postgres from "postgres";
import { Child } from "./child.ts";
import { freePort, type Scope } from "./scope.ts";

/** PostgreSQL will not run as root, so root runs it as `nobody`. */
const NOBODY = 65_534;

interface Postgres {
  /** The URL of a new, empty database. */
  create(): Promise<string>;
  /** Stops without a checkpoint, as in a crash. */
  crash(): Promise<void>;
  start(...settings: string[]): Promise<void>;
}

export async function startPostgres(scope: Scope): Promise<Postgres> {
  const bin = findBinaries();
  const folder = Deno.makeTempDirSync({ dir: "/tmp", prefix: "pond-postgres-" });
  scope.defer(() => Deno.remove(folder, { recursive: true }));
  const user = Deno.uid() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) Deno.chownSync(folder, NOBODY, NOBODY);
  const run = (name: string, ...args: string[]) =>
    new Child(`${bin}/${name}`, { args, cwd: folder, env: { LC_ALL: "C" }, ...user });

  const init = run("initdb", "-D", "data", "-U", "pond", "-A", "trust", "-E", "UTF8", "--no-sync");
  if (!(await init.ended).success) throw new Error(init.output);
  const port = freePort();
  const url = (name: string) => `postgres://pond@127.0.0.1:${port}/${name}`;
  let server: Child | undefined;
  let databases = 0;
  const cluster: Postgres = {
    async start(...settings) {
      const all = ["listen_addresses=127.0.0.1", `port=${port}`, "unix_socket_directories="];
      server = run("postgres", "-D", "data", ...[...all, ...settings].flatMap((s) => ["-c", s]));
      await server.prints(/ready to accept connections/);
    },
    crash: async () => void await server?.stop("SIGQUIT"),
    async create() {
      const name = `relay${databases++}`;
      await sqlAt(url("postgres"), `CREATE DATABASE ${name}`);
      return url(name);
    },
  };
  scope.defer(cluster.crash);
  await cluster.start();
  return cluster;
}

export async function sqlAt(url: string, text: string): Promise<Record<string, unknown>[]> {
  const sql = postgres(url, { max: 1 });
  try {
    return [...await sql.unsafe(text)];
  } finally {
    await sql.end();
  }
}

function findBinaries(): string {
  const inside = (folder: string, prefix = "") =>
    (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.startsWith(prefix))
      .map((name) => `${folder}/${name}/bin`);
  const found = [
    ...inside("/usr/lib/postgresql"),
    ...inside("/opt/homebrew/opt", "postgresql"),
    ...inside("/usr/local/opt", "postgresql"),
    ...(Deno.env.get("PATH") ?? "").split(":"),
  ].find((bin) => existsSync(`${bin}/initdb`) && existsSync(`${bin}/postgres`));
  if (found) return found;
  throw new Error(
    "These tests need PostgreSQL: apt-get install postgresql, or brew install postgresql@17.",
  );
}
