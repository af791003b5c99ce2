/** The ways in which an operator reaches PostgreSQL. */
import assert from "node:assert/strict";
import { delay } from "../../lib/base/async/deadline.ts";
import { FULL_MS } from "../../relay/limits.ts";
import { PostgresDatabase } from "../../relay/store/postgres.ts";
import { migrate } from "../../relay/store/schema.ts";
import { Child } from "./support/child.ts";
import { sqlAt, startPostgres } from "./support/postgres.ts";
import { fakeItem, listenTo, newInbox } from "./support/raw.ts";
import { spawnRelay } from "./support/relay.ts";
import { eventually, freePort, Scope } from "./support/scope.ts";
import { TestClock } from "./support/test_clock.ts";

/** Servers that will not run as root must be able to use it. */
function openFolder(scope) {
  const folder = Deno.makeTempDirSync({ dir: "/tmp", prefix: "pond-pg-" });
  scope.defer(() => Deno.remove(folder, { recursive: true }));
  if (Deno.uid() === 0) Deno.chownSync(folder, 65_534, 65_534);
  return folder;
}

async function throughPgBouncer(scope, url, mode) {
  const [folder, port, direct] = [openFolder(scope), freePort(), new URL(url)];
  Deno.writeTextFileSync(
    `${folder}/pgbouncer.ini`,
    `[databases]\n* = host=127.0.0.1 port=${direct.port} user=pond\n[pgbouncer]\n` +
      `listen_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\n` +
      `auth_type = any\npool_mode = ${mode}\n`,
  );
  const child = new Child("pgbouncer", {
    args: [...Deno.uid() === 0 ? ["-u", "nobody"] : [], `${folder}/pgbouncer.ini`],
    env: { PATH: `${Deno.env.get("PATH")}:/usr/sbin` },
  });
  scope.defer(() => child.stop("SIGKILL"));
  await child.prints(/process up/);
  return `postgres://pond@127.0.0.1:${port}${direct.pathname}`;
}

const relayOn = (scope, url) => spawnRelay(scope, ["--listen", "127.0.0.1:0", "--database", url]);
const addressOf = async (relay) => (await relay.prints(/started on (\S+)\n/))[1];

async function delivers(scope, url) {
  const { api, id, tokens } = await newInbox(scope, url);
  const [stream, item] = [await listenTo(scope, api), fakeItem()];
  await api.post(id, tokens[0], item);
  assert.deepEqual((await stream.items(1))[0].item, item);
}

Deno.test("a relay on PostgreSQL", async (test) => {
  await using outer = new Scope();
  const postgres = await startPostgres(outer);
  const step = (name, body) =>
    test.step(name, async () => {
      await using scope = new Scope();
      await body(scope, await postgres.create());
    });

  await step("works through PgBouncer in session mode", async (scope, url) => {
    const relay = relayOn(scope, await throughPgBouncer(scope, url, "session"));
    await delivers(scope, await addressOf(relay));
  });

  await step("refuses PgBouncer in transaction mode, and says why", async (scope, url) => {
    const relay = relayOn(scope, await throughPgBouncer(scope, url, "transaction"));
    assert.equal((await eventually("an exit", relay.ended)).code, 1);
    assert.match(relay.output, /session mode/);
  });

  await step("gives each write its own isolation and time limit", async (scope, url) => {
    const name = new URL(url).pathname.slice(1);
    await sqlAt(url, `ALTER DATABASE ${name} SET default_transaction_isolation = serializable`);
    const database = await PostgresDatabase.open(url);
    scope.defer(() => database.close());
    const show = async (name) =>
      (await database.write("", ({ query }) => query(`SHOW ${name}`)))[0][name];
    assert.equal(await show("transaction_isolation"), "read committed");
    assert.equal(await show("idle_in_transaction_session_timeout"), "5s");
  });

  await step("is unhealthy while the database is full or read-only", async (scope, url) => {
    const clock = new TestClock();
    const database = await PostgresDatabase.open(url, clock);
    scope.defer(() => database.close());
    await migrate(database);
    const full = "DO $$ BEGIN RAISE disk_full; END $$";
    await assert.rejects(database.write("", ({ query }) => query(full)));
    await assert.rejects(database.checkHealth(), { code: "DISK_FULL" });
    clock.advance(FULL_MS);
    await database.checkHealth();

    const name = new URL(url).pathname.slice(1);
    await sqlAt(url, `ALTER DATABASE ${name} SET default_transaction_read_only = on`);
    const frozen = await PostgresDatabase.open(url);
    scope.defer(() => frozen.close());
    await assert.rejects(frozen.checkHealth(), { code: "READ_ONLY" });
  });

  await step("connects again to a Unix socket after a restart", async (scope, url) => {
    const [folder, { pathname, port }] = [openFolder(scope), new URL(url)];
    async function restart() {
      await postgres.crash();
      await postgres.start(`unix_socket_directories=${folder}`);
    }
    await restart();
    const socket = `postgres://${pathname}?host=${folder}&port=${port}&user=pond`;
    const address = await addressOf(relayOn(scope, socket));
    await restart();
    const healthy = async () => {
      while (await (await fetch(`${address}/healthz`)).text() !== "ok\n") await delay(100);
    };
    await eventually("health", healthy());
    await delivers(scope, address);
  });
});
