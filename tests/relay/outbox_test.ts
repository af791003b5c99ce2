import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { DAY_MS } from "../../lib/base/async/clock.ts";
import { MAX_TEXT_BYTES } from "../../lib/protocol/wire/limits.ts";
import { HostileRelay } from "./support/hostile_relay.ts";
import { befriend, formGroup, numbered, Pond, startPonds } from "./support/pond.ts";
import { startRelay, UNLIMITED } from "./support/relay.ts";
import { freePort, scopedTest } from "./support/scope.ts";

scopedTest("each item acts once, in order, across restarts and days offline", async (scope) => {
  const relay = await startRelay(scope, { flags: UNLIMITED, port: freePort() });
  const [a, b] = await startPonds(scope, relay.url, "a", "b");
  await formGroup(a, b);
  await b.client.close();
  const texts = numbered("item", 40);
  for (const [index, text] of texts.entries()) {
    if (index === 10) await relay.child.stop("SIGKILL");
    if (index === 20) await startRelay(scope, relay);
    if (index % 7 === 0) await a.restart(() => a.clock.advance(DAY_MS));
    await Promise.all([a.say(b, text), a.post(text)]);
  }
  b.clock.advance(6 * DAY_MS);
  for (const count of [1, 15, 30]) {
    await b.restart();
    await b.until(() => b.texts("letter").length >= count);
  }
  await Promise.all([a.delivered(b), a.gets("post", "item 40"), b.gets("post", "item 40")]);
  assert.deepEqual([b.texts("letter"), b.texts("post"), a.texts("post")], [texts, texts, texts]);
  assert.deepEqual([a.problems(), b.problems(), a.group.unsent], [[], [], 0]);
});

scopedTest("an item whose acknowledgement is lost is not sent twice", async (scope) => {
  const { url } = await startRelay(scope);
  const flaky = await HostileRelay.start(scope, url);
  const [a, b] = [await Pond.start(scope, "a", flaky.url), await Pond.start(scope, "b", url)];
  await formGroup(a, b);
  let requests = 0;
  flaky.intercept = (path) => /log|inbox\//.test(path) && requests++ < 4 ? "hang-up" : "pass";
  const texts = numbered("item", 4);
  for (const text of texts) await Promise.all([a.say(b, text), a.post(text)]);
  await Promise.all([a.delivered(b), b.gets("post", "item 4")]);
  assert.ok(requests > 4);
  assert.deepEqual([b.texts("letter"), b.texts("post")], [texts, texts]);
});

scopedTest("a letter outlives a relay that loses everything", async (scope) => {
  const relay = await startRelay(scope);
  const front = await HostileRelay.start(scope, relay.url);
  const [a, b] = await startPonds(scope, front.url, "a", "b");
  await befriend(a, b);
  const held = front.hold("item");
  await a.say(b, "kept");
  await front.until(() => held.length > 0);
  front.upstream = (await startRelay(scope)).url;
  front.behave();
  await relay.child.stop("SIGKILL");
  await b.gets("letter", "kept");
});

scopedTest("an item is not taken from the relay until it is saved", async (scope) => {
  const [a, b] = await startPonds(scope, (await startRelay(scope)).url, "a", "b");
  await befriend(a, b);
  b.secrets.failing = true;
  await a.say(b, "once");
  await b.until(() => /could not save/.test(b.client.connection.reason));
  assert.deepEqual(b.texts("letter"), []);
  await a.client.close();
  b.secrets.failing = false;
  await b.gets("letter", "once");
  await a.restart();
  await a.delivered(b);
  assert.deepEqual(b.texts("letter"), ["once"]);
});

scopedTest("a backlog larger than the sender's share gets through", async (scope) => {
  const { url } = await startRelay(scope, { flags: ["--share", "8"] });
  const [a, b] = await startPonds(scope, url, "a", "b");
  await befriend(a, b);
  await b.disconnect();
  const texts = [...numbered("item", 30), "x".repeat(MAX_TEXT_BYTES - 2)];
  for (const text of texts) await a.say(b, text);
  await b.connect();
  await a.delivered(b);
  assert.deepEqual(b.texts("letter"), texts);
});

scopedTest("a damaged outbox row is reported, and what follows it still arrives", async (scope) => {
  const [a, b] = await startPonds(scope, (await startRelay(scope)).url, "a", "b");
  await formGroup(a, b);
  await a.delivered(b);
  await a.disconnect();
  for (const text of ["first", "second"]) await Promise.all([a.say(b, text), a.post(text)]);
  await a.restart(() => {
    using database = new DatabaseSync(a.path);
    for (const { queue } of [a.state.friends[0], a.state.groups[0]]) {
      database.prepare("UPDATE rows SET sealed = randomblob(600) WHERE queue = ? AND number = ?")
        .run(queue, a.state.queues[queue].first);
    }
  });
  await Promise.all([b.gets("letter", "second"), b.gets("post", "second")]);
  // The first letter's sequence is used up by the one that says it was lost.
  assert.deepEqual([b.texts("letter"), b.texts("post")], [["first", "second"], ["second"]]);
  assert.deepEqual([a.problems(), b.problems()], [["lost", "lost"], ["lost"]]);
});

scopedTest("an old copy of the database sends and delivers nothing again", async (scope) => {
  const [a, b] = await startPonds(scope, (await startRelay(scope)).url, "a", "b");
  await formGroup(a, b);
  await a.disconnect();
  await Promise.all([a.say(b, "once"), a.post("once")]);
  await a.restart(() => Deno.copyFileSync(a.path, `${a.path}.old`));
  await Promise.all([a.delivered(b), a.gets("post", "once")]);
  await a.client.acknowledge(a.events().at(-1).number);
  await a.restart(() => Deno.copyFileSync(`${a.path}.old`, a.path));
  await Promise.all([a.say(b, "last"), a.post("last")]);
  await Promise.all([b.gets("letter", "last"), b.gets("post", "last"), a.gets("post", "last")]);
  assert.deepEqual([b.texts("letter"), b.texts("post")], [["once", "last"], ["once", "last"]]);
  assert.deepEqual(a.events().map(({ text }) => text), ["last"]);
});
