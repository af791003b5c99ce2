import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { systemClock } from "../../../base/async/clock.ts";
import { Journal } from "./journal.ts";

function journalTest(name, body) {
  Deno.test(name, async () => {
    const folder = Deno.makeTempDirSync();
    const [path, values, opened] = [`${folder}/friends.db`, new Map(), []];
    const secrets = {
      /** How many more saves succeed. */
      saves: Infinity,
      get: (name) => values.get(name),
      set: (name, value) =>
        secrets.saves-- > 0
          ? Promise.resolve(void values.set(name, value))
          : Promise.reject(new Error("The save failed.")),
    };
    async function open() {
      await opened.at(-1)?.close(() => {});
      opened.push(await Journal.open(path, secrets, systemClock));
      return opened.at(-1);
    }
    function sql(text, ...parameters) {
      using database = new DatabaseSync(path);
      return database.prepare(text).all(...parameters);
    }
    try {
      await body({ journal: await open(), open, sql, secrets, path });
    } finally {
      await opened.at(-1).close(() => {});
      Deno.removeSync(folder, { recursive: true });
    }
  });
}

function push(journal, queue, ...values) {
  return journal.change((change) => values.forEach((value) => change.push(queue, value)));
}

journalTest("a change that throws or is not saved leaves no trace", async (world) => {
  const { journal, secrets, open } = world;
  await push(journal, "q", "kept");
  await assert.rejects(journal.change((change) => {
    change.push("q", "thrown");
    throw new Error("No.");
  }));
  secrets.saves = 0;
  await assert.rejects(push(journal, "q", "unsaved"), /save failed/);
  secrets.saves = Infinity;
  for (const each of [() => journal, open]) {
    const { state, read } = await each();
    assert.deepEqual(state.queues, { q: { first: 1, next: 2 } });
    assert.deepEqual([read("q", 1), read("q", 2)], ["kept", undefined]);
  }
});

journalTest("a row does not open in another place", async ({ journal, sql }) => {
  await push(journal, "q", "one", "two");
  await push(journal, "other", "three");
  sql("UPDATE rows SET sealed = (SELECT sealed FROM rows WHERE queue = 'q' AND number = 1)");
  const rows = [journal.read("q", 1), journal.read("q", 2), journal.read("other", 1)];
  assert.deepEqual(rows, ["one", undefined, undefined]);
});

for (const restart of [false, true]) {
  const after = restart ? "a crash" : "a failed save";
  journalTest(`a row left by ${after} cannot stand in for the real one`, async (world) => {
    const { secrets, sql, open } = world;
    await push(world.journal, "q", "first");
    secrets.saves = 0;
    await assert.rejects(push(world.journal, "q", "never committed"));
    const [{ sealed }] = sql("SELECT sealed FROM rows WHERE number = 2");
    secrets.saves = Infinity;
    const journal = restart ? await open() : world.journal;
    await push(journal, "q", "committed");
    assert.equal(journal.read("q", 2), "committed");
    sql("UPDATE rows SET sealed = ? WHERE number = 2", sealed);
    assert.deepEqual([journal.read("q", 1), journal.read("q", 2)], ["first", undefined]);
  });
}

journalTest("dropped rows are deleted", async ({ journal, sql }) => {
  await push(journal, "q", 1, 2, 3);
  await push(journal, "gone", 1);
  await journal.change((change) => {
    change.drop("q", 2);
    delete change.state.queues.gone;
  });
  await push(journal, "q", 4);
  assert.deepEqual(sql("SELECT number FROM rows").map(({ number }) => number).sort(), [3, 4]);
});

journalTest("a newer or damaged database is refused and left as it is", async (world) => {
  const { journal, open, sql, path } = world;
  await journal.close(() => {});
  sql("PRAGMA user_version = 2");
  const newer = Deno.readFileSync(path);
  await assert.rejects(open(), /newer Pond/);
  assert.deepEqual(Deno.readFileSync(path), newer);
  Deno.writeTextFileSync(path, "not a database ".repeat(100));
  await assert.rejects(open(), /Moving it away keeps your friends/);
  Deno.removeSync(path);
  assert.equal((await open()).identity.id, journal.identity.id);
});

journalTest("a newer or unreadable record is refused, not replaced", async ({ open, secrets }) => {
  for (const [text, message] of [['{"version":2}', /newer Pond/], ["{", /cannot be read/]]) {
    await secrets.set("friends", text);
    await assert.rejects(open(), message);
    assert.equal(secrets.get("friends"), text);
  }
});
