/** Memory and delivery time while many clients are connected and few are sent anything. */
import { delay } from "../../../lib/base/async/deadline.ts";
import { toJson } from "../../../lib/protocol/wire/json.ts";
import { PING_MS } from "../../../lib/protocol/wire/limits.ts";
import { prove } from "../../../lib/protocol/wire/proof.ts";
import { PATHS, PROOF_HEADER } from "../../../lib/protocol/wire/requests.ts";
import { newInbox } from "../../../tests/relay/support/raw.ts";
import { type RunningRelay, startRelay } from "../../../tests/relay/support/relay.ts";
import { eventually, Scope } from "../../../tests/relay/support/scope.ts";
import { residentMegabytes } from "../processes.ts";
import { Connection } from "./connection.ts";
import { CLIENTS, postTo } from "./posts.ts";

export const CONNECTIONS = 10_000;
export const POSTS_A_SECOND = 200;
/** Long enough for every connection to be pinged. */
const DURATION_MS = PING_MS + 5000;

interface IdleResult {
  peakMegabytes: number;
  /** Sorted, in milliseconds. */
  delays: number[];
}

interface Client {
  id: string;
  tokens: string[];
  onItem?: () => void;
}

export async function idleConnections(): Promise<IdleResult> {
  await using scope = new Scope();
  const relay = await startRelay(scope);
  const clients: Client[] = [];
  await Promise.all(Array.from({ length: CLIENTS }, async () => {
    for (let count = 0; count < CONNECTIONS / CLIENTS; count++) {
      clients.push(await connect(scope, relay));
    }
  }));

  let peakMegabytes = await residentMegabytes(relay.child.pid);
  const free: Connection[] = [];
  const deliveries: Promise<number>[] = [];
  const start = performance.now();
  // Posts leave on a schedule and are timed from it, so a stall counts against all that it delays.
  for (let index = 0; index < DURATION_MS / 1000 * POSTS_A_SECOND; index++) {
    const due = start + index * 1000 / POSTS_A_SECOND;
    await delay(Math.max(0, due - performance.now()));
    const from = Math.min(due, performance.now());
    const client = clients[index * 7919 % clients.length];
    deliveries.push(
      new Promise((resolve) => client.onItem = () => resolve(performance.now() - from)),
    );
    const connection = free.pop() ?? scope.use(await Connection.open(relay.port));
    connection.post(postTo(client)).then(() => free.push(connection));
    if (index % POSTS_A_SECOND === 0) {
      residentMegabytes(relay.child.pid).then((now) =>
        peakMegabytes = Math.max(peakMegabytes, now)
      );
    }
  }
  const delays = await eventually("every delivery", Promise.all(deliveries));
  peakMegabytes = Math.max(peakMegabytes, await residentMegabytes(relay.child.pid));
  return { peakMegabytes, delays: delays.toSorted((a, b) => a - b) };
}

async function connect(scope: Scope, relay: RunningRelay): Promise<Client> {
  // The connection that registers the inbox must not stay beside its stream.
  await using registering = new Scope();
  const { id, tokens, identity } = await newInbox(registering, relay.url);
  const request = { method: "POST", path: PATHS.listen, body: toJson({ groups: [] }) };
  const headers = { [PROOF_HEADER]: await prove(identity, request, Date.now()) };
  const connection = scope.use(await Connection.open(relay.port));
  await connection.send({ ...request, headers });
  if (!(await connection.read()).startsWith("HTTP/1.1 200")) {
    throw new Error("A stream was refused.");
  }
  const client: Client = { id, tokens };
  (async () => {
    while (true) if ((await connection.read()).includes('"type":"item"')) client.onItem?.();
  })().catch(() => {});
  return client;
}
