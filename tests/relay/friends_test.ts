import assert from "node:assert/strict";
import { DAY_MS, HOUR_MS } from "../../lib/base/async/clock.ts";
import { MAX_FRIENDS, MAX_INVITES } from "../../lib/protocol/wire/limits.ts";
import { HostileRelay } from "./support/hostile_relay.ts";
import { befriend, numbered, Pond, startPonds } from "./support/pond.ts";
import { fakeItem, newOwner, refused } from "./support/raw.ts";
import { startRelay, UNLIMITED } from "./support/relay.ts";
import { freePort, scopedTest } from "./support/scope.ts";

async function ponds(scope, ...names) {
  return startPonds(scope, (await startRelay(scope)).url, ...names);
}

scopedTest("a pasted link shows both sides one code, and Add makes them friends", async (scope) => {
  const [a, b] = await ponds(scope, "a", "b");
  const link = await a.client.invite();
  const pasted = ` \r\n> <${link.slice(0, 70)}\r\n> ${link.slice(70)}>\t\n`;
  const preview = await b.client.preview(pasted);
  assert.deepEqual([preview.id, preview.name], [a.id, "a"]);
  await b.client.join(pasted);
  const asking = await a.until(() => a.friend(b));
  assert.deepEqual([asking.stage, asking.name], ["asking", "b"]);
  assert.equal(asking.safetyCode, preview.safetyCode);
  for (const [me, other] of [[a, b], [b, a]]) {
    await assert.rejects(me.client.addMember("any", other.id), /not your friend/);
  }
  await assert.rejects(a.client.accept(b.id, "another code"), /no longer waiting/);

  await a.client.accept(b.id, asking.safetyCode);
  await a.say(b, "hello");
  await b.gets("letter", "hello");
  await b.say(a, "hello back");
  await a.gets("letter", "hello back");
  assert.deepEqual(a.events().map(({ type }) => type), [
    "friend-asking",
    "friend-added",
  ]);
  assert.deepEqual(b.events().map(({ type }) => type), ["friend-added"]);
});

scopedTest("a link works once, whether or not its inviter is online", async (scope) => {
  const [a, b, c] = await ponds(scope, "a", "b", "c");
  const link = await a.client.invite();
  await assert.rejects(a.client.join(link), /your own/);
  await a.disconnect();
  await b.client.join(link);
  await assert.rejects(b.client.join(link), /already used/);
  await assert.rejects(c.client.join(link), /already used/);
  await a.connect();
  await a.until(() => a.friend(b));
  await a.client.decline(b.id);
  await assert.rejects(c.client.join(link), /already used/);
  assert.deepEqual([a.client.friends, c.client.friends], [[], []]);
});

scopedTest("a link ends after 48 hours, but a join made in time waits", async (scope) => {
  const [a, b, c] = await ponds(scope, "a", "b", "c");
  const link = await a.client.invite();
  await a.client.close();
  c.clock.advance(48 * HOUR_MS);
  await assert.rejects(c.client.join(link), /expired/);
  await b.client.join(link);
  await a.restart(() => a.clock.advance(4 * DAY_MS));
  await a.until(() => a.friend(b));

  await a.restart(() => a.clock.advance(6 * DAY_MS));
  await b.restart(() => b.clock.advance(10 * DAY_MS));
  for (const pond of [a, b]) await pond.until(() => pond.client.friends.length === 0);
});

scopedTest(
  "an inviter who is online closes an expired link, whatever the relay allows",
  async (scope) => {
    const { url } = await startRelay(scope);
    const relay = await HostileRelay.start(scope, url);
    const [a, late] = [
      await Pond.start(scope, "a", relay.url),
      await Pond.start(scope, "late", url),
    ];
    const link = await a.client.invite();
    await a.restart(() => a.clock.advance(48 * HOUR_MS));
    await a.until(() => a.client.connection.state === "online");
    relay.inject({ type: "ping" });
    await a.until(() => a.state.invites.length === 0);
    await a.client.invite();
    await assert.rejects(late.client.join(link), /expired|already used/);
  },
);

scopedTest("links opened both ways end in one friendship that works", async (scope) => {
  const [a, b] = await ponds(scope, "a", "b");
  const links = [await a.client.invite(), await b.client.invite()];
  await Promise.all([a.client.join(links[1]), b.client.join(links[0])]);
  for (const [me, other] of [[a, b], [b, a]]) {
    const asking = await me.until(() => me.client.friends.find(({ stage }) => stage === "asking"));
    await me.disconnect();
    await me.client.accept(other.id, asking.safetyCode);
  }
  await Promise.all([a.connect(), b.connect()]);
  for (const pond of [a, b]) await pond.until(() => pond.state.friends.length === 1);
  assert.equal(a.friend(b).safetyCode, b.friend(a).safetyCode);
  await a.say(b, "one friendship");
  await b.gets("letter", "one friendship");
});

scopedTest("removing a friend revokes their token", async (scope) => {
  const [a, b] = await ponds(scope, "a", "b");
  await befriend(a, b);
  const { api } = await newOwner(scope, a.relay.address);
  await a.client.remove(b.id);
  await a.client.invite();
  await refused("denied", api.post(a.id, b.state.friends[0].token, fakeItem()));
  await b.say(a, "still there?");
  await b.until(() => b.friend(a).refused);
  assert.deepEqual(a.texts("letter"), []);

  await befriend(a, b);
  assert.equal(b.client.friends.length, 1);
  await b.say(a, "again");
  await a.gets("letter", "again");
  assert.deepEqual(a.texts("letter"), ["again"]);
});

scopedTest("a block holds against new invites both ways, under a new name", async (scope) => {
  const [a, b] = await ponds(scope, "a", "b");
  await befriend(a, b);
  await a.client.block(b.id);
  await a.restart();
  await b.client.setName("someone else");
  await assert.rejects(a.client.join(await b.client.invite()), /blocked/);
  await b.client.join(await a.client.invite());
  await a.until(() => a.state.invites.length === 0);
  assert.deepEqual(a.client.friends, []);
  assert.equal(a.events("friend-asking").length, 1);
  assert.deepEqual(a.client.blocked, [{ id: b.id, name: "b" }]);

  await a.client.unblock(b.id);
  await befriend(a, b);
});

scopedTest("friends and open invites stop at their limits", async (scope) => {
  const { url } = await startRelay(scope, { flags: UNLIMITED });
  const [a, extra] = await startPonds(scope, url, "a", "extra");
  for (let count = 0; count < MAX_INVITES; count++) await a.client.invite();
  await assert.rejects(a.client.invite(), /16 unused invite links/);
  await a.client.cancelInvites();
  const spare = await a.client.invite();
  for (const name of numbered("friend", MAX_FRIENDS)) {
    const friend = await Pond.start(scope, name, url);
    await friend.client.join(await a.client.invite());
    await a.until(() => a.friend(friend));
    await friend.client.close();
  }
  await assert.rejects(a.client.invite(), /up to 32 friends/);
  await assert.rejects(a.client.join(await extra.client.invite()), /up to 32 friends/);
  await extra.client.join(spare);
  await a.reports("unusable");
  assert.equal(a.client.friends.length, MAX_FRIENDS);
});

scopedTest("a client says why it cannot use a relay", async (scope) => {
  const secretFile = scope.path("secret");
  Deno.writeTextFileSync(secretFile, "\ufeffa secret of some length\r\n");
  const [closed, other] = await Promise.all([
    startRelay(scope, { flags: ["--secret-file", secretFile], port: freePort() }),
    startRelay(scope),
  ]);
  const a = await Pond.start(scope, "a", closed.url, "a wrong secret");
  await a.until(() => /needs its secret/.test(a.client.connection.reason));
  await assert.rejects(a.client.invite(), /needs its secret/);
  assert.deepEqual(a.state.invites, []);
  await a.client.connect({ address: closed.url, secret: "a secret of some length" });
  const link = await a.client.invite();
  await a.client.connect({ address: closed.url });
  await a.until(() => a.client.connection.state === "online");

  const b = await Pond.start(scope, "b", other.url);
  await assert.rejects(b.client.join(link), /another relay/);
  await assert.rejects(a.client.connect({ address: other.url }), /same relay/);
  await closed.child.stop("SIGTERM");
  await a.until(() => /Could not reach/.test(a.client.connection.reason));
  await a.client.connect({ address: other.url, moved: true });
  await a.until(() => a.client.connection.state === "online");
});

scopedTest("a client follows no redirect", async (scope) => {
  const paths = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    paths.push(new URL(request.url).pathname);
    return new Response(null, { status: 307, headers: { location: "/elsewhere" } });
  });
  scope.defer(() => server.shutdown());
  const { api } = await newOwner(scope, `http://127.0.0.1:${server.addr.port}`);
  await assert.rejects(api.acknowledge([]), /Could not reach/);
  assert.deepEqual(paths, ["/v1/ack"]);
});
