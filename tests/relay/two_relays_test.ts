import assert from "node:assert/strict";
import { formGroup, numbered, Pond } from "./support/pond.ts";
import { sqlAt, startPostgres } from "./support/postgres.ts";
import { fakeItem, listenTo, newInbox, newOwner, refused } from "./support/raw.ts";
import { spawnRelay, startRelay, UNLIMITED } from "./support/relay.ts";
import { Scope } from "./support/scope.ts";

Deno.test("two relays on one PostgreSQL", async (test) => {
  await using scope = new Scope();
  const postgres = await startPostgres(scope);
  const database = await postgres.create();
  const flags = ["--database", database, ...UNLIMITED];
  const [one, two] = await Promise.all([1, 2].map(() => startRelay(scope, { flags })));
  const [a, b] = [await Pond.start(scope, "a", one.url), await Pond.start(scope, "b", two.url)];

  await test.step("deliver to each other's clients, with one order for a group", async () => {
    await formGroup(a, b);
    await a.say(b, "across");
    await b.gets("letter", "across");
    await Promise.all(numbered("task", 8).flatMap((task) => [a.post(task), b.post(task)]));
    for (const pond of [a, b]) await pond.until(() => pond.events("post").length >= 16);
    const order = (pond) => pond.events("post").map(({ id }) => id);
    assert.deepEqual(order(a), order(b));
    assert.equal(new Set(order(a)).size, 16);
  });

  await test.step("catch up on what was posted while one could not listen", async () => {
    const inbox = await newInbox(scope, two.url);
    const stream = await listenTo(scope, inbox.api);
    const { api } = await newOwner(scope, one.url);
    await sqlAt(
      database,
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query ILIKE 'listen%'",
    );
    const item = fakeItem();
    await api.post(inbox.id, inbox.tokens[0], item);
    assert.deepEqual((await stream.items(1))[0].item, item);
  });

  await test.step("refuse while the database is down, and lose nothing in its crash", async () => {
    const inbox = await newInbox(scope, one.url);
    const item = fakeItem();
    await inbox.api.post(inbox.id, inbox.tokens[0], item);
    await postgres.crash();
    const [health] = await Promise.all([
      fetch(`${one.url}/healthz`),
      refused("busy", inbox.api.post(inbox.id, inbox.tokens[0], fakeItem())),
    ]);
    assert.deepEqual([health.status, await health.json()], [503, { error: "busy" }]);
    await a.say(b, "queued");
    await postgres.start();
    await b.gets("letter", "queued");
    assert.deepEqual((await (await listenTo(scope, inbox.api)).items(1))[0].item, item);
  });

  await test.step("let a client move to the other when one stops", async () => {
    assert.equal((await one.child.stop("SIGTERM")).code, 0);
    assert.match(one.child.output, /^pond-relay: errors( \w+=\d+)+$/m);
    await a.say(b, "moved");
    await a.client.connect({ address: two.url, moved: true });
    await b.gets("letter", "moved");
  });

  await test.step("will not start on a database that does not sync", async () => {
    await postgres.crash();
    await postgres.start("fsync=off");
    const relay = spawnRelay(scope, ["--listen", "127.0.0.1:0", "--data", one.data, ...flags]);
    await relay.prints(/fsync off/);
    assert.equal((await relay.ended).code, 1);
  });
});
