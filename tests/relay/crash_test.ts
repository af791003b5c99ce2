import assert from "node:assert/strict";
import { toBase64 } from "../../lib/protocol/wire/bytes.ts";
import { itemDigest } from "../../lib/protocol/wire/item.ts";
import { formGroup, numbered, startPonds } from "./support/pond.ts";
import { fakeItem, listenTo, newInbox } from "./support/raw.ts";
import { startRelay, UNLIMITED } from "./support/relay.ts";
import { freePort, scopedTest } from "./support/scope.ts";

const KILLS = 20;
const WRITERS = 16;

scopedTest("kill -9 under load, 20 times, loses no acknowledged item", async (scope) => {
  let relay = await startRelay(scope, { flags: UNLIMITED, port: freePort() });
  const { api, id, tokens } = await newInbox(scope, relay.url, WRITERS);
  const [a, b] = await startPonds(scope, relay.url, "a", "b");
  await formGroup(a, b);
  const acknowledged = new Set();
  const texts = numbered("round", KILLS);

  for (const [round, text] of texts.entries()) {
    // Each kill comes at another count, while every writer has a post in flight.
    const killAt = acknowledged.size + 40 + round * 7;
    const load = tokens.map(async (token) => {
      while (acknowledged.size < killAt + 10_000) {
        const item = fakeItem();
        if (!await api.post(id, token, item).then(() => true, () => false)) return;
        if (acknowledged.add(itemDigest(item)).size === killAt) relay.child.signal("SIGKILL");
      }
    });
    await Promise.all([...load, a.say(b, text), b.post(text)]);
    assert.ok(acknowledged.size >= killAt);
    assert.equal((await relay.child.ended).signal, "SIGKILL");
    relay = await startRelay(scope, relay);
    for (const pond of [a, b]) pond.client.retry();
  }

  // Each writer's items come in order, so a last one from each marks the end.
  const ends = new Set();
  for (const token of tokens) {
    const item = fakeItem();
    await api.post(id, token, item);
    ends.add(toBase64(item));
  }
  const stream = await listenTo(scope, api);
  while (ends.size > 0) {
    const [{ item }] = await stream.items(1);
    ends.delete(toBase64(item));
    acknowledged.delete(itemDigest(item));
  }
  assert.equal(acknowledged.size, 0);

  await Promise.all([a.delivered(b), a.gets("post", texts.at(-1))]);
  assert.deepEqual([b.texts("letter"), a.texts("post")], [texts, texts]);
  assert.ok(![...a.problems(), ...b.problems()].length);
});
