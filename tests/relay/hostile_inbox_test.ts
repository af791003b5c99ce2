import assert from "node:assert/strict";
import { REPOST_MS } from "../../lib/features/friends/service/limits.ts";
import { fromBase64, toBase64 } from "../../lib/protocol/wire/bytes.ts";
import { sealItem } from "../../lib/protocol/wire/item.ts";
import { toJson } from "../../lib/protocol/wire/json.ts";
import { identityOf, randomText } from "../../lib/protocol/wire/suite.ts";
import { HostileRelay } from "./support/hostile_relay.ts";
import { befriend, letterWith, numbered, Pond, startPonds } from "./support/pond.ts";
import { startRelay, UNLIMITED } from "./support/relay.ts";
import { scopedTest } from "./support/scope.ts";

/** `victim` is behind the hostile relay, and is friends with `a` and `b`. */
async function setUp(scope) {
  const { url } = await startRelay(scope, { flags: UNLIMITED });
  const relay = await HostileRelay.start(scope, url);
  const victim = await Pond.start(scope, "victim", relay.url);
  const [a, b] = await startPonds(scope, url, "a", "b");
  await befriend(a, victim);
  await befriend(b, victim);
  return { relay, victim, a, b };
}

/** Has `from` send `texts`, and resolves to the events that the relay kept from the victim. */
async function withhold({ relay, victim }, from, texts) {
  const held = relay.hold("item");
  for (const text of texts) await from.say(victim, text);
  await relay.until(() => held.length >= texts.length);
  relay.behave();
  return held;
}

/** Resolves once the victim has dealt with all that was injected before. */
async function barrier({ victim, b }) {
  await b.say(victim, "barrier");
  await victim.gets("letter", "barrier");
  return victim.texts("letter").filter((text) => text !== "barrier");
}

scopedTest("no altered item is accepted", async (scope) => {
  const world = await setUp(scope);
  const { relay, victim, a } = world;
  const [event] = await withhold(world, a, ["true"]);
  const bytes = fromBase64(event.item);
  const altered = [0, 1, 2, 33, 34, 100, 300, bytes.length - 1]
    .map((at) => bytes.with(at, bytes[at] ^ 1))
    .concat(bytes.subarray(1), new Uint8Array(512));
  relay.inject(...altered.map((item) => ({ ...event, item: toBase64(item) })));
  relay.inject({ ...event, item: "not base64!" });
  assert.deepEqual(await barrier(world), []);
  assert.equal((await victim.reports("forged")).friend, a.id);
  relay.inject(event);
  await victim.gets("letter", "true");
});

scopedTest(
  "an item is not accepted from another sender, or for another recipient",
  async (scope) => {
    const world = await setUp(scope);
    const { relay, victim, a } = world;
    const [fromA, fromB] = victim.state.friends;
    const [event] = await withhold(world, a, ["from a"]);
    const body = toJson(letterWith("forged"));
    const item = { kind: "letter", sequence: 2, body };
    const toVictim = a.state.friends[0];
    const [realA, stranger] = await Promise.all([a.state.seed, randomText()].map(identityOf));
    const forgeries = await Promise.all([
      // Even one who has learnt the pairing cannot sign as the friend.
      sealItem(stranger, toVictim, item),
      sealItem({ ...stranger, id: a.id }, toVictim, item),
      sealItem(realA, { ...toVictim, pairing: fromB.pairing }, item),
      sealItem(realA, { ...toVictim, card: { ...toVictim.card, id: stranger.id } }, item),
      sealItem(await identityOf(victim.state.seed), fromA, item),
    ]);
    relay.inject({ ...event, writer: fromB.writer });
    relay.inject(...forgeries.map((forged) => ({ ...event, item: toBase64(forged) })));
    assert.deepEqual(await barrier(world), []);
    assert.deepEqual(victim.problems(), ["forged", "forged"]);
  },
);

scopedTest("a replayed item does not act twice, even after a restart", async (scope) => {
  const world = await setUp(scope);
  const { relay, victim, a } = world;
  relay.tamper = (event) => [event, event];
  for (const text of ["one", "two"]) await a.say(victim, text);
  await a.delivered(victim);
  await victim.restart();
  await victim.until(() => victim.client.connection.state === "online");
  relay.inject(...relay.seen);
  assert.deepEqual(await barrier(world), ["one", "two"]);
  assert.deepEqual([victim.events("friend-added").length, victim.problems()], [2, []]);
});

scopedTest(
  "an earlier friendship cannot be replayed into a link that is opened again",
  async (scope) => {
    const { url } = await startRelay(scope);
    const relay = await HostileRelay.start(scope, url);
    const [a, victim] = [
      await Pond.start(scope, "a", url),
      await Pond.start(scope, "v", relay.url),
    ];
    const link = await befriend(a, victim);
    await a.say(victim, "once");
    await a.delivered(victim);
    await victim.client.remove(a.id);
    relay.intercept = (path) => path.startsWith("/v1/inbox/") ? "swallow" : "pass";
    await victim.client.join(link);
    const { writer } = victim.state.friends[0];
    relay.inject(...relay.seen.map((event) => ({ ...event, writer })));
    await victim.reports("forged");
    assert.deepEqual([victim.friend(a).stage, victim.texts("letter")], ["joining", ["once"]]);
  },
);

scopedTest("reordered items are reported as a gap and act in the order sent", async (scope) => {
  const world = await setUp(scope);
  const { relay, victim, a } = world;
  const texts = numbered("item", 5);
  relay.inject(...(await withhold(world, a, texts)).toReversed());
  assert.equal((await victim.reports("gap")).friend, a.id);
  await a.delivered(victim);
  assert.deepEqual(victim.texts("letter"), texts);
});

scopedTest(
  "an item that was acknowledged and dropped is reported and sent again",
  async (scope) => {
    const { relay, victim, a } = await setUp(scope);
    await Promise.all([a.delivered(victim), victim.say(a, "first")]);
    await victim.delivered(a);
    let posts = 0;
    const dropNext = () => {
      posts = 0;
      relay.intercept = (path) => path.endsWith(a.id) && posts++ === 0 ? "swallow" : "pass";
    };
    dropNext();
    for (const text of ["dropped", "next"]) await victim.say(a, text);
    await victim.delivered(a);
    assert.deepEqual([a.texts("letter"), a.problems()], [["first", "dropped", "next"], ["gap"]]);

    // With nothing after it to show the gap, the missing receipt does.
    dropNext();
    await victim.say(a, "last");
    await relay.until(() => posts > 0);
    assert.equal(victim.friend(a).unconfirmed, 1);
    victim.clock.advance(REPOST_MS);
    await a.gets("letter", "last");
  },
);

scopedTest("an endless event ends the stream, and the client comes back", async (scope) => {
  const world = await setUp(scope);
  const { relay, victim } = world;
  relay.inject({ type: "item", writer: randomText(), item: "A".repeat(1_000_000) });
  await victim.until(() => /too long/.test(victim.client.connection.reason));
  assert.deepEqual(await barrier(world), []);
});
