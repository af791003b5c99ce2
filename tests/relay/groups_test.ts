import assert from "node:assert/strict";
import { MAX_GROUPS_PER_FRIEND } from "../../lib/features/friends/service/limits.ts";
import { fromBase64, unlessInvalid } from "../../lib/protocol/wire/bytes.ts";
import { openEntry, openStanza, parseEntry } from "../../lib/protocol/wire/entry.ts";
import { toJson } from "../../lib/protocol/wire/json.ts";
import { commitmentOf, identityOf, randomText } from "../../lib/protocol/wire/suite.ts";
import { HostileRelay } from "./support/hostile_relay.ts";
import { postBody, turnRogue } from "./support/member.ts";
import { befriend, formGroup, numbered, Pond, startPonds } from "./support/pond.ts";
import { listenTo, refused } from "./support/raw.ts";
import { startRelay, UNLIMITED } from "./support/relay.ts";
import { scopedTest } from "./support/scope.ts";

/** A group whose relay records all traffic, as one that helps a former member would. */
async function group(scope, ...names) {
  const relay = await HostileRelay.start(
    scope,
    (await startRelay(scope, { flags: UNLIMITED })).url,
  );
  const ponds = await startPonds(scope, relay.url, ...names);
  await formGroup(...ponds);
  return [...ponds, relay];
}

/** The posts that can be opened with a Pond's seed, `keys`, and every key that those lead to. */
async function readable(relay, pond, keys) {
  const identity = await identityOf(pond.state.seed);
  const sealed = new Set(relay.seen.flatMap(({ entry }) => entry ?? []));
  const entries = [...sealed].map((entry) => parseEntry(fromBase64(entry)));
  for (const entry of entries) {
    const stanza = await unlessInvalid(() => openStanza(entry, identity, pond.id));
    if (stanza?.key) keys = [...keys, stanza.key];
  }
  const texts = new Set();
  for (const entry of entries.filter(({ kind }) => kind === "post")) {
    for (const key of keys) {
      const opened = await unlessInvalid(() => openEntry(entry, key));
      if (opened) texts.add(JSON.parse(new TextDecoder().decode(opened.body)).text);
    }
  }
  return [...texts];
}

scopedTest("members who are not friends verify each other through the roster", async (scope) => {
  const [a, b, c] = await group(scope, "a", "b", "c");
  await b.post("from b");
  await c.gets("post", "from b");
  assert.equal(c.events("post")[0].author, b.id);
  const members = c.group.members.map(({ name, friend }) => [name, friend]);
  assert.deepEqual(members, [["a", true], ["b", false], ["c", false]]);

  await assert.rejects(b.client.removeMember(b.group.id, c.id), /Only the group's admin/);
  await a.client.editGroup(a.group.id, '{"projects":[]}');
  await c.until(() => c.group.settings);
  assert.equal(c.group.settings, '{"projects":[]}');
});

scopedTest("members who take the same tasks at once agree on every winner", async (scope) => {
  const ponds = (await group(scope, "a", "b", "c")).slice(0, 3);
  const tasks = numbered("task", 10);
  await Promise.all(tasks.flatMap((task) => ponds.map((pond) => pond.post(task, "take"))));
  for (const pond of ponds) await pond.until(() => pond.events("post").length >= 30);
  const logs = ponds.map((pond) => pond.events("post").map(({ author, text }) => [author, text]));
  assert.deepEqual([logs[1], logs[2]], [logs[0], logs[0]]);
  for (const { id } of ponds) {
    assert.deepEqual(logs[0].filter(([author]) => author === id).map(([, task]) => task), tasks);
  }
  assert.deepEqual(ponds.flatMap((pond) => pond.problems()), []);
});

scopedTest(
  "a removed member cannot open later posts, nor a new one earlier posts",
  async (scope) => {
    const [a, b, c, relay] = await group(scope, "a", "b", "c");
    await b.post("before");
    await c.gets("post", "before");
    const { key } = c.state.groups[0];
    const rogue = await turnRogue(scope, c);
    await a.client.removeMember(a.group.id, c.id);
    await b.until(() => b.group.members.length === 2);
    await b.post("after");
    await a.gets("post", "after");
    assert.deepEqual(await readable(relay, c, [key]), ["before"]);
    rogue.tip = a.state.groups[0];
    await refused("denied", rogue.append({ body: postBody("let me in") }));

    await c.restart();
    const earlier = await c.until(() => c.events("group-left")[0]);
    assert.equal(earlier.reason, "removed");
    await a.client.addMember(a.group.id, c.id);
    await c.until(() => c.group);
    assert.notEqual(c.group.id, earlier.group);
    await b.until(() => b.group.members.length === 3);
    await b.post("back");
    await c.gets("post", "back");
    assert.deepEqual(await readable(relay, c, [key]), ["before", "back"]);
  },
);

scopedTest("the key changes when a member leaves, with the admin offline", async (scope) => {
  const [a, b, c, relay] = await group(scope, "a", "b", "c");
  await a.disconnect();
  const { key } = c.state.groups[0];
  await c.post("goodbye");
  await c.client.leaveGroup(c.group.id);
  await c.until(() => !c.group);
  await b.post("after");
  await b.gets("post", "after");
  await a.connect();
  await a.gets("post", "after");
  assert.deepEqual(a.group.members.map(({ name }) => name), ["a", "b"]);
  assert.deepEqual(await readable(relay, c, [key]), ["goodbye"]);
  assert.deepEqual([a.problems(), b.problems()], [[], []]);
});

scopedTest("when the admin leaves, the next member runs the group", async (scope) => {
  const [a, b, c, relay] = await group(scope, "a", "b", "c");
  const { key } = a.state.groups[0];
  await a.client.leaveGroup(a.group.id);
  await b.until(() => b.group.admin === b.id);
  await b.post("after");
  await c.gets("post", "after");
  assert.deepEqual(await readable(relay, a, [key]), []);
  await b.client.removeMember(b.group.id, c.id);
  await c.until(() => !c.group);

  const former = await turnRogue(scope, a, b.state.groups[0]);
  await refused("denied", former.append({ body: postBody("still here") }));
  await b.client.leaveGroup(b.group.id);
  await b.until(() => !b.group);
});

scopedTest("a member's forgeries are skipped and do not stop the group", async (scope) => {
  const [a, b, c] = await group(scope, "a", "b", "c");
  const rogue = await turnRogue(scope, c);
  const { roster } = rogue.group;
  const [key, stranger] = [randomText(), await identityOf(randomText())];
  const handover = { key, to: roster.members };
  await rogue.append({ body: postBody("as a") }, { ...rogue.identity, id: a.id });
  await rogue.append({ body: postBody("as a stranger") }, stranger);
  await rogue.append({ body: postBody("under another key"), key });
  await rogue.append({ kind: "rekey", handover, body: toJson({ commitment: commitmentOf(key) }) });
  await refused("denied", rogue.append({ kind: "roster", key, handover, body: toJson({}) }));
  await rogue.append({ kind: "leave", body: toJson({}) }, { ...rogue.identity, id: b.id });

  await b.post("honest");
  await a.gets("post", "honest");
  assert.deepEqual([a.texts("post"), a.problems()], [["honest"], ["forged"]]);
  assert.deepEqual([a.state.groups[0].roster, a.state.groups[0].key], [roster, rogue.group.key]);
});

scopedTest("a member who hands out a wrong key cannot make two winners", async (scope) => {
  const [a, b, c, leaver] = await group(scope, "a", "b", "c", "leaver");
  await Promise.all([a.disconnect(), b.disconnect()]);
  const rogue = await turnRogue(scope, c);
  const leaving = await turnRogue(scope, leaver);
  await leaving.append({ kind: "leave", body: toJson({}) });
  rogue.tip = leaving.tip;
  await rogue.append({ body: postBody("under the stale key") });
  const key = randomText();
  const to = rogue.group.roster.members.filter(({ id }) => id === a.id);
  const body = toJson({ commitment: commitmentOf(key) });
  await rogue.append({ kind: "rekey", handover: { key, to }, body });

  await Promise.all([a.post("a takes"), b.post("b takes"), a.connect(), b.connect()]);
  assert.equal((await b.reports("gap")).friend, c.id);
  await a.gets("post", "a takes");
  assert.deepEqual([b.group.status, b.group.unsent, b.texts("post")], ["locked", 1, []]);
  await a.client.editGroup(a.group.id, "");
  await a.gets("post", "b takes");
  assert.deepEqual(a.texts("post"), ["a takes", "b takes"]);
});

scopedTest(
  "a member cannot take over a group by a welcome, or fill a friend's list",
  async (scope) => {
    const [a, b, c] = await group(scope, "a", "b", "c");
    await befriend(c, b);
    const rogue = await turnRogue(scope, c);
    const { id, token, key, hash } = rogue.group;
    const roster = { ...rogue.group.roster, admin: c.id, name: "Mine" };
    await rogue.write(b, { type: "welcome", group: id, token, key, hash, roster, position: 99 });
    assert.equal((await b.reports("unusable")).friend, c.id);
    assert.deepEqual([b.group.admin, b.group.name], [a.id, "Builders"]);

    for (const name of numbered("group", MAX_GROUPS_PER_FRIEND)) {
      await a.client.addMember(await a.client.createGroup(name), b.id);
    }
    await b.until(() => b.events("problem").some(({ friend }) => friend === a.id));
    assert.equal(b.client.groups.length, MAX_GROUPS_PER_FRIEND);
  },
);

scopedTest("a group that was made offline appears once its admin connects", async (scope) => {
  const { url } = await startRelay(scope);
  const [a, b] = [await Pond.start(scope, "a", url), await Pond.start(scope, "b", url)];
  await befriend(a, b);
  await a.disconnect();
  await a.client.addMember(await a.client.createGroup("Offline"), b.id);
  await a.post("first");
  await a.restart();
  await b.gets("post", "first");
});

scopedTest("a former member's stream does not show when the others post", async (scope) => {
  const [a, b, c] = await group(scope, "a", "b", "c");
  const former = await turnRogue(scope, c);
  await a.client.removeMember(a.group.id, c.id);
  await b.until(() => b.group.members.length === 2);
  const { id, token, position } = b.state.groups[0];
  const stream = await listenTo(scope, former.api, [{ group: id, token, after: position }]);
  await stream.until(() => stream.logEvents.length > 0);
  await b.post("unseen");
  await a.gets("post", "unseen");
  await a.say(c, "the end");
  await stream.items(1);
  assert.deepEqual(stream.logEvents, [{ type: "head", group: id, position }]);
});

scopedTest("changing the connection while a post arrives does not repeat it", async (scope) => {
  const [a, b] = await group(scope, "a", "b");
  // With slow saves, the post waits its turn behind the change of connection.
  b.secrets.saveMs = 200;
  await Promise.all([b.client.setName("busy"), b.connect(), a.post("once")]);
  await b.gets("post", "once");
  await a.post("later");
  await b.gets("post", "later");
  assert.deepEqual(b.texts("post"), ["once", "later"]);
});
