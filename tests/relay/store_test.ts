/** One suite, run on both databases. */
import assert from "node:assert/strict";
import { DAY_MS } from "../../lib/base/async/clock.ts";
import { NO_ENTRY, parseEntry } from "../../lib/protocol/wire/entry.ts";
import { concat, fromBase64, uint } from "../../lib/protocol/wire/bytes.ts";
import { itemDigest } from "../../lib/protocol/wire/item.ts";
import { INVITE_MS } from "../../lib/protocol/wire/limits.ts";
import { randomBytes, randomText } from "../../lib/protocol/wire/suite.ts";
import {
  DEFAULT_LIMITS,
  GROUPS_PER_INBOX,
  IDLE_MS,
  LOG_SHARE_FACTOR,
  MAX_FORMER_MEMBERS,
} from "../../relay/limits.ts";
import { PostgresDatabase } from "../../relay/store/postgres.ts";
import { SqliteDatabase } from "../../relay/store/sqlite.ts";
import { Store } from "../../relay/store/store.ts";
import { sqlAt, startPostgres } from "./support/postgres.ts";
import { fakeItem, refused } from "./support/raw.ts";
import { eventually, Scope } from "./support/scope.ts";
import { TestClock } from "./support/test_clock.ts";

const LIMITS = { ...DEFAULT_LIMITS, share: 8, inboxes: 2 };
const KINDS = { post: 4, roster: 5, leave: 6 };

function writers(revision, ...names) {
  return { revision, writers: names.map((writer) => ({ writer })) };
}

async function readAll(inboxes, inbox, writer) {
  const all = [];
  for (let page; (page = await inboxes.read(inbox, writer, all.at(-1)?.serial ?? 0)).length;) {
    all.push(...page);
  }
  return all.map(({ body }) => new Uint8Array(body));
}

/** A log whose admin is "a", with entries that are only noise behind a true header. */
async function newLog({ logs }, members = ["a", "b"]) {
  const log = {
    group: randomText(16),
    tip: { position: 0, hash: NO_ENTRY },
    async append(writer, { kind = "post", size = 512, access, tip = log.tip } = {}) {
      const body = randomBytes(size);
      const place = [fromBase64(log.group), uint(tip.position + 1, 8), fromBase64(tip.hash)];
      body.set(concat(Uint8Array.of(1, KINDS[kind]), ...place, Uint8Array.of(0)));
      const entry = parseEntry(body);
      await logs.append({ writer, entry, body, access });
      log.tip = entry;
    },
    setMembers: (writers) => log.append("a", { kind: "roster", access: { admin: "a", writers } }),
    async places(writer, after = 0) {
      const page = await logs.read(log.group, writer, after);
      return page && [page.head, page.entries.map(({ place }) => place)];
    },
  };
  await log.setMembers(members);
  return log;
}

const SUITE = {
  async "items come back whole and in order, until they are acknowledged"({ inboxes }) {
    await inboxes.put("x", writers(1, "a"));
    const items = Array.from({ length: 6 }, () => fakeItem());
    for (const item of items) await inboxes.post("x", "a", item);
    assert.deepEqual(await readAll(inboxes, "x", "a"), items);
    const names = items.map((item) => ({ writer: "a", digest: itemDigest(item) }));
    await inboxes.acknowledge("another", names);
    await inboxes.acknowledge("x", [names[1], names[1], { ...names[2], writer: "b" }]);
    assert.deepEqual(await readAll(inboxes, "x", "a"), items.toSpliced(1, 1));
    await inboxes.acknowledge("x", names);
    assert.deepEqual(await inboxes.waiting("x"), []);
  },

  async "an item that is posted twice is kept once"({ inboxes }) {
    await inboxes.put("x", writers(1, "a"));
    const item = fakeItem(65_536);
    await Promise.all([1, 2, 3].map(() => inboxes.post("x", "a", item)));
    assert.deepEqual(await readAll(inboxes, "x", "a"), [item]);
  },

  async "each writer has a share of its own, exact under a race"({ inboxes }) {
    await inboxes.put("x", writers(1, "a", "b"));
    const posts = Array.from({ length: 30 }, () => inboxes.post("x", "a", fakeItem()));
    const results = await Promise.allSettled(posts);
    assert.equal(results.filter(({ reason }) => reason?.code === "full").length, 22);
    const large = fakeItem(65_536);
    await inboxes.post("x", "b", large);
    await refused("full", inboxes.post("x", "b", fakeItem(512)));
    await inboxes.acknowledge("x", [{ writer: "b", digest: itemDigest(large) }]);
    await inboxes.post("x", "b", fakeItem(65_536));
  },

  async "a revoked writer loses its items, and a late request cannot restore it"({ inboxes }) {
    await inboxes.put("x", writers(1, "a", "b"));
    for (const writer of ["a", "b"]) await inboxes.post("x", writer, fakeItem());
    await inboxes.put("x", writers(2, "b"));
    await inboxes.put("x", writers(1, "a", "b"));
    await refused("denied", inboxes.post("x", "a", fakeItem()));
    await refused("denied", inboxes.post("unknown", "b", fakeItem()));
    assert.deepEqual(await readAll(inboxes, "x", "a"), []);
    assert.equal((await readAll(inboxes, "x", "b")).length, 1);
  },

  async "an invite's writer takes one join, and none after its time"({ inboxes }, { clock }) {
    const invites = ["a", "b"].map((writer) => ({ writer, ttl: INVITE_MS }));
    await inboxes.put("x", { revision: 1, writers: invites });
    const join = fakeItem(512, 1);
    await inboxes.post("x", "a", join);
    await inboxes.post("x", "a", join);
    await refused("used", inboxes.post("x", "a", fakeItem(512, 1)));
    clock.advance(INVITE_MS);
    await refused("denied", inboxes.post("x", "b", join));
    assert.deepEqual(await readAll(inboxes, "x", "a"), [join]);
  },

  async "inboxes and groups stop at their limits"(store) {
    for (const inbox of ["x", "y"]) await store.inboxes.put(inbox, writers(1));
    await refused("full", store.inboxes.put("z", writers(1)));
    await store.inboxes.put("x", writers(2, "a"));
    for (let count = 0; count < LIMITS.inboxes * GROUPS_PER_INBOX; count++) await newLog(store);
    await refused("full", newLog(store));
  },

  async "one entry wins each position, and only if it continues the chain"(store) {
    const log = await newLog(store);
    const { tip } = log;
    const race = await Promise.allSettled([..."abababab"].map((who) => log.append(who, { tip })));
    assert.equal(race.filter(({ reason }) => reason?.code === "conflict").length, 7);
    await refused("conflict", log.append("a", { tip: { position: 2, hash: tip.hash } }));
    await refused("conflict", log.append("a", { tip: { position: 3, hash: log.tip.hash } }));
    assert.deepEqual(await log.places("b"), [2, [1, 2]]);
  },

  async "only members use a log, and only its admin changes who they are"(store) {
    const log = await newLog(store);
    const coup = { admin: "b", writers: ["b"] };
    await refused("denied", log.append("stranger"));
    await refused("denied", log.append("b", { access: coup }));
    await refused("denied", log.append("b", { kind: "roster" }));
    const start = { position: 0, hash: NO_ENTRY };
    await refused("denied", log.append("stranger", { tip: start, access: coup }));
    assert.equal(await log.places("stranger"), undefined);
    await log.append("a", { kind: "leave", access: coup });
    await refused("denied", log.append("a"));
    await log.append("b", { kind: "roster", access: coup });
  },

  async "a member who has gone reads up to that entry and no further"(store) {
    const log = await newLog(store, ["a", "b", "c"]);
    await log.append("c", { kind: "leave" });
    await log.setMembers(["a"]);
    await log.append("a");
    assert.deepEqual([await log.places("c"), await log.places("b")], [[2, [1, 2]], [3, [1, 2, 3]]]);
    for (const writer of ["b", "c"]) await refused("denied", log.append(writer));
    for (let count = 0; count < MAX_FORMER_MEMBERS; count++) {
      await log.setMembers(["a", `${count}`]);
    }
    assert.equal(await log.places("c"), undefined);
    assert.ok(await log.places("b"));
  },

  async "a member who fills their share of a log stops nobody else"(store) {
    const log = await newLog(store);
    for (let count = 0; count < LOG_SHARE_FACTOR; count++) await log.append("b", { size: 65_536 });
    await refused("full", log.append("b"));
    await log.append("a");
    await log.append("b", { kind: "leave" });
  },

  async "the sweep ends retention and gives the room back"(store, { clock }) {
    const { inboxes } = store;
    await inboxes.put("x", writers(1, "a"));
    await inboxes.post("x", "a", fakeItem(65_536));
    const log = await newLog(store);
    for (let count = 0; count < LOG_SHARE_FACTOR; count++) await log.append("b", { size: 65_536 });
    const later = (days) => (clock.advance(days * DAY_MS), store.sweep());
    await later(29);
    assert.equal((await inboxes.waiting("x")).length, 1);
    await later(2);
    await inboxes.post("x", "a", fakeItem(65_536));
    await refused("full", log.append("b"));
    await later(60);
    assert.deepEqual(await log.places("a"), [21, []]);
    await log.append("b");

    await later(300);
    assert.deepEqual([await inboxes.exists("x"), await log.places("a")], [false, [22, []]]);
    await later(IDLE_MS / DAY_MS + 1);
    assert.equal(await log.places("a"), undefined);
  },

  async "a write that fails leaves nothing, and does not take others with it"({ database }) {
    const heard = [];
    const last = Promise.withResolvers();
    database.watch((channel) => heard.push(channel) && channel === "last" && last.resolve());
    const add = (id, fail) =>
      database.write(id, async ({ query, notify }) => {
        await query("INSERT INTO inboxes VALUES ($1, 0, 0)", id);
        await notify(id);
        assert.deepEqual(await database.query("SELECT 1 FROM inboxes WHERE id = $1", id), []);
        if (fail) throw new Error("It failed.");
      });
    await Promise.all([add("kept"), assert.rejects(add("undone", true), /It failed/)]);
    await add("last");
    await eventually("a notice", last.promise);
    const rows = await database.query("SELECT id FROM inboxes ORDER BY id");
    assert.deepEqual([rows.map(({ id }) => id), heard], [["kept", "last"], ["kept", "last"]]);
  },

  async "data survives reopening, and a newer schema is refused untouched"(store, { open }) {
    await store.inboxes.put("x", writers(1));
    assert.ok(await (await open()).inboxes.exists("x"));
    await store.database.write("", ({ query }) => query("UPDATE schema_version SET version = 99"));
    await assert.rejects(open(), /version 99/);
    assert.equal((await store.database.query("SELECT version FROM schema_version"))[0].version, 99);
  },
};

async function runSuite(test, newDatabase) {
  for (const [name, body] of Object.entries(SUITE)) {
    await test.step(name, async () => {
      await using scope = new Scope();
      const [clock, connect] = [new TestClock(), await newDatabase(scope)];
      async function open() {
        const store = await Store.open(await connect(), LIMITS, clock);
        scope.defer(() => store.database.close());
        return store;
      }
      await body(await open(), { clock, open });
    });
  }
}

/** Killing a process cannot show a missing sync, since the kernel keeps what was written. */
const SYNCS = "a write waits for the disk";

function duringWrite(database, sql) {
  return database.write("", ({ query }) => query(sql)).finally(() => database.close());
}

Deno.test("the store on SQLite", async (test) => {
  await runSuite(test, (scope) => () => new SqliteDatabase(`${scope.folder}/relay.db`));
  await test.step(SYNCS, async () => {
    await using scope = new Scope();
    const [row] = await duringWrite(new SqliteDatabase(scope.path("db")), "PRAGMA synchronous");
    assert.equal(row.synchronous, 2);
  });
});

Deno.test("the store on PostgreSQL", async (test) => {
  await using scope = new Scope();
  const postgres = await startPostgres(scope);
  await runSuite(test, async () => {
    const url = await postgres.create();
    return () => PostgresDatabase.open(url);
  });
  await test.step(`${SYNCS}, whatever the role's default`, async () => {
    const url = await postgres.create();
    await sqlAt(url, "ALTER ROLE pond SET synchronous_commit = off");
    const [row] = await duringWrite(await PostgresDatabase.open(url), "SHOW synchronous_commit");
    assert.equal(row.synchronous_commit, "on");
  });
});
