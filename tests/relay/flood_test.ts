/** Delay is shown by order and by count, never by the clock. */
import assert from "node:assert/strict";
import { MAX_EVENTS } from "../../lib/features/friends/service/limits.ts";
import { isRefusal } from "../../lib/protocol/wire/requests.ts";
import { DEFAULT_LIMITS, LIGHT_BURST, PAGE } from "../../relay/limits.ts";
import { HostileRelay } from "./support/hostile_relay.ts";
import { postBody, turnRogue } from "./support/member.ts";
import { befriend, formGroup, numbered, Pond, startPonds } from "./support/pond.ts";
import { fakeItem, listenTo, newInbox, newOwner, refused } from "./support/raw.ts";
import { startRelay, UNLIMITED } from "./support/relay.ts";
import { scopedTest } from "./support/scope.ts";

scopedTest("a friend who fills their share takes no room from another", async (scope) => {
  const { url } = await startRelay(scope, { flags: ["--rate", "1000000"] });
  const [victim, flooder, friend] = await startPonds(scope, url, "victim", "flooder", "friend");
  await befriend(flooder, victim);
  await befriend(friend, victim);
  await victim.disconnect();
  const { token } = flooder.state.friends[0];
  const { api } = await newOwner(scope, url);
  const { share } = DEFAULT_LIMITS;
  const flood = await Promise.allSettled(
    Array.from({ length: share + 20 }, () => api.post(victim.id, token, fakeItem())),
  );
  assert.equal(flood.filter(({ reason }) => reason?.code === "full").length, 20);
  await friend.say(victim, "still heard");
  await victim.connect();
  await victim.gets("letter", "still heard");
  await victim.reports("forged");
  assert.deepEqual(victim.problems(), ["forged"]);
});

scopedTest("the relay sends each writer's items in turn", async (scope) => {
  const { url } = await startRelay(scope, { flags: UNLIMITED });
  const { api, id, tokens } = await newInbox(scope, url, 2);
  await Promise.all(Array.from({ length: 200 }, () => api.post(id, tokens[0], fakeItem())));
  const item = fakeItem(512);
  await api.post(id, tokens[1], item);
  const first = await (await listenTo(scope, api)).items(PAGE + 1);
  assert.deepEqual(first.find((each) => each.item.length === 512)?.item, item);
});

scopedTest("a friend who is over the rate is refused, and another is not", async (scope) => {
  const { url } = await startRelay(scope, { flags: ["--rate", "1"] });
  const { api, id, tokens } = await newInbox(scope, url, 2);
  const flood = Array.from({ length: 100 }, () => api.post(id, tokens[0], fakeItem()));
  await refused("slow-down", Promise.all(flood));
  await api.post(id, tokens[1], fakeItem());
  await Promise.allSettled(flood);
});

scopedTest("a member who floods a log must let a slower member in", async (scope) => {
  const { url } = await startRelay(scope, { flags: UNLIMITED });
  const ponds = await startPonds(scope, url, "admin", "slow", "flooder");
  await formGroup(...ponds);
  const [slow, flooder] = [await turnRogue(scope, ponds[1]), await turnRogue(scope, ponds[2])];
  const flood = () => flooder.append({ body: postBody("flood") });
  for (let count = 0; count < 5 * LIGHT_BURST; count++) await flood();
  // A turn is short, so on a busy machine it can pass before the flooder tries.
  let stoodBack = false;
  for (let tries = 0; tries < LIGHT_BURST && !stoodBack; tries++) {
    await refused("conflict", slow.append({ body: postBody("too late") }));
    stoodBack = await flood().then(() => false, (error) => isRefusal(error, "slow-down"));
  }
  assert.ok(stoodBack);
  slow.tip = flooder.tip;
  await slow.append({ body: postBody("heard") });
  await ponds[0].gets("post", "heard");
});

scopedTest("a client stops reading while its app is too far behind", async (scope) => {
  const { url } = await startRelay(scope, { flags: UNLIMITED });
  const [a, b] = await startPonds(scope, url, "a", "b");
  await formGroup(a, b);
  await a.delivered(b);
  await b.restart(() => {
    const { state } = b;
    state.queues.events = { first: 1, next: MAX_EVENTS };
    b.secrets.values.set("friends", JSON.stringify(state));
  });
  const latest = () => b.client.events(MAX_EVENTS - 1).map(({ text }) => text);
  const texts = numbered("item", 2);
  await a.post(texts[0]);
  await b.until(() => latest().length > 0);
  await a.post(texts[1]);
  await a.gets("post", texts[1]);
  await b.say(a, "I can still send");
  await a.gets("letter", "I can still send");
  assert.deepEqual(latest(), [texts[0]]);
  await b.client.acknowledge(MAX_EVENTS - 1);
  await b.until(() => latest().length > 1);
  assert.deepEqual(latest(), texts);
});

scopedTest("reading goes on while the relay will not take acknowledgements", async (scope) => {
  const { url } = await startRelay(scope);
  const relay = await HostileRelay.start(scope, url);
  const [a, b] = [await Pond.start(scope, "a", url), await Pond.start(scope, "b", relay.url)];
  await befriend(a, b);
  relay.intercept = (path) => path === "/v1/ack" ? "stall" : "pass";
  for (const text of numbered("item", 5)) {
    await a.say(b, text);
    await b.gets("letter", text);
  }
  assert.equal(a.friend(b).unconfirmed, 5);
});
