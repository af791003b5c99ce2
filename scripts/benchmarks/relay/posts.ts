/** Durable posts a second: every client posts, waits for the answer, and posts again. */
import { DatabaseSync } from "node:sqlite";
import { toUtf8 } from "../../../lib/protocol/wire/bytes.ts";
import { PATHS } from "../../../lib/protocol/wire/requests.ts";
import { randomText } from "../../../lib/protocol/wire/suite.ts";
import { sqlAt, startPostgres } from "../../../tests/relay/support/postgres.ts";
import { fakeItem, newInbox } from "../../../tests/relay/support/raw.ts";
import { type RunningRelay, startRelay, UNLIMITED } from "../../../tests/relay/support/relay.ts";
import { Scope } from "../../../tests/relay/support/scope.ts";
import { type BenchRequest, Connection } from "./connection.ts";
import { startNtfy } from "./ntfy.ts";

export const CLIENTS = 50;
export const ITEM_BYTES = 1024;
const WARM_UP_MS = 1000;

interface Load {
  perSecond: number;
  acknowledged: number;
}

export async function ntfyPosts(ntfy: string, seconds: number): Promise<number> {
  await using scope = new Scope();
  const { port, file, child } = await startNtfy(scope, ntfy);
  const clients = Array.from({ length: CLIENTS }, (_, index) => () => ({
    path: `/topic${index}`,
    body: toUtf8(randomText(ITEM_BYTES * 3 / 4)),
  }));
  const load = await run(port, clients, seconds);
  await child.stop("SIGKILL");
  return checked(load, countRows(file, "messages"));
}

export async function sqlitePosts(seconds: number): Promise<number> {
  await using scope = new Scope();
  const relay = await startRelay(scope, { flags: UNLIMITED });
  return checked(
    await loadRelay(scope, relay, seconds),
    countRows(`${relay.data}/relay.db`, "items"),
  );
}

export async function postgresPosts(seconds: number): Promise<number> {
  await using scope = new Scope();
  const database = await (await startPostgres(scope)).create();
  const relay = await startRelay(scope, { flags: [...UNLIMITED, "--database", database] });
  const load = await loadRelay(scope, relay, seconds);
  return checked(load, Number((await sqlAt(database, "SELECT count(*) FROM items"))[0].count));
}

export function postTo({ id, tokens }: { id: string; tokens: string[] }): BenchRequest {
  const headers = { authorization: `Bearer ${tokens[0]}` };
  return { path: `${PATHS.inbox}/${id}`, headers, body: fakeItem(ITEM_BYTES) };
}

async function loadRelay(scope: Scope, relay: RunningRelay, seconds: number): Promise<Load> {
  const inboxes = await Promise.all(
    Array.from({ length: CLIENTS }, () => newInbox(scope, relay.url)),
  );
  const load = await run(relay.port, inboxes.map((inbox) => () => postTo(inbox)), seconds);
  await relay.child.stop("SIGKILL");
  return load;
}

async function run(port: number, clients: (() => BenchRequest)[], seconds: number): Promise<Load> {
  const start = performance.now() + WARM_UP_MS;
  const end = start + seconds * 1000;
  let [acknowledged, counted] = [0, 0];
  await Promise.all(clients.map(async (request) => {
    using connection = await Connection.open(port);
    while (performance.now() < end) {
      if (!await connection.post(request())) continue;
      acknowledged++;
      const now = performance.now();
      if (now >= start && now < end) counted++;
    }
  }));
  return { perSecond: counted / seconds, acknowledged };
}

function countRows(file: string, table: string): number {
  using database = new DatabaseSync(file);
  return database.prepare(`SELECT count(*) AS count FROM ${table}`).get()!.count as number;
}

/** A figure counts only if all that was acknowledged is there after the server was killed. */
function checked({ perSecond, acknowledged }: Load, stored: number): number {
  if (stored < acknowledged) {
    throw new Error(`Only ${stored} of ${acknowledged} posts were stored.`);
  }
  return perSecond;
}
