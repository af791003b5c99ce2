import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { HEADS_MS } from "../../lib/features/friends/service/limits.ts";
import { fromBase64, toBase64 } from "../../lib/protocol/wire/bytes.ts";
import { parseEntry } from "../../lib/protocol/wire/entry.ts";
import { toJson } from "../../lib/protocol/wire/json.ts";
import { randomText } from "../../lib/protocol/wire/suite.ts";
import { HostileRelay } from "./support/hostile_relay.ts";
import { postBody, turnRogue } from "./support/member.ts";
import { formGroup, numbered, Pond, startPonds } from "./support/pond.ts";
import { startRelay, UNLIMITED } from "./support/relay.ts";
import { freePort, scopedTest } from "./support/scope.ts";

const TEXTS = numbered("post", 3);

/** `victim` is behind the hostile relay, in a group with `admin` and `other`. */
async function setUp(scope, port = 0) {
  const real = await startRelay(scope, { flags: UNLIMITED, port });
  const relay = await HostileRelay.start(scope, real.url);
  const victim = await Pond.start(scope, "victim", relay.url);
  const [admin, other] = await startPonds(scope, real.url, "admin", "other");
  await formGroup(admin, victim, other);
  return { real, relay, victim, admin, other };
}

/** Has the admin post `TEXTS`, and resolves to the entries, which the victim has not seen. */
async function withhold({ relay, admin }) {
  const held = relay.hold("entry", "head");
  const entries = () => held.filter(({ type }) => type === "entry");
  for (const text of TEXTS) await admin.post(text);
  await relay.until(() => entries().length === TEXTS.length);
  return entries();
}

function flip(event, at) {
  const bytes = fromBase64(event.entry);
  return { ...event, entry: toBase64(bytes.with(at, bytes.at(at) ^ 1)) };
}

/** A copy of a running relay's data, as a backup would make it. */
function backUp(scope, real) {
  const data = scope.path("backup");
  Deno.mkdirSync(data);
  using database = new DatabaseSync(`${real.data}/relay.db`);
  database.prepare("VACUUM INTO ?").run(`${data}/relay.db`);
  return data;
}

const ATTACKS = {
  "drops an entry": [([one, , three]) => [one, three], ["gap"]],
  "reorders entries": [([one, two, three]) => [one, three, two], ["gap"]],
  "alters a body": [([one, two, three]) => [one, flip(two, -20), three], ["forged", "fork"]],
  "alters a kind": [([one, two, three]) => [one, flip(two, 1), three], ["forged", "fork"]],
  "alters a link": [([one, two, three]) => [one, flip(two, 30), three], ["fork"]],
  "alters a group": [([one, two, three]) => [one, flip(two, 5), three], ["forged", "gap"]],
  "swaps a past entry": [([one, two]) => [one, flip(one, -20), two], ["fork"]],
};

for (const [name, [attack, problems]] of Object.entries(ATTACKS)) {
  scopedTest(`a relay that ${name} is noticed, and the log heals when it stops`, async (scope) => {
    const world = await setUp(scope);
    const { relay, victim } = world;
    relay.inject(...attack(await withhold(world)));
    await victim.reports(problems.at(-1));
    assert.deepEqual([victim.texts("post"), victim.problems()], [["post 1"], problems]);
    await victim.post("mine");
    relay.behave();
    relay.cutStreams();
    await victim.gets("post", "mine");
    assert.deepEqual(victim.texts("post"), [...TEXTS, "mine"]);
  });
}

scopedTest("replayed entries are reported and do not act twice", async (scope) => {
  const { relay, victim, admin } = await setUp(scope);
  await admin.post("once");
  await victim.gets("post", "once");
  await victim.restart();
  await victim.until(() => victim.group.status === "ready");
  relay.inject(...relay.seen.filter(({ type }) => type === "entry"));
  await admin.post("later");
  await victim.gets("post", "later");
  assert.deepEqual([victim.texts("post"), victim.problems()], [["once", "later"], ["replay"]]);
});

scopedTest(
  "a relay and a member together cannot change the roster or fake a removal",
  async (scope) => {
    const { relay, victim, admin, other } = await setUp(scope);
    const rogue = await turnRogue(scope, other);
    const { roster, id: group } = rogue.group;
    const key = randomText();
    const taken = { ...roster, name: "Taken" };
    const drafts = [
      { handover: { key, to: roster.members }, body: toJson({ id: group, roster: taken }) },
      { removed: roster.members, body: postBody("") },
    ];
    for (const draft of drafts) {
      const entry = await rogue.seal({ kind: "roster", key, ...draft });
      relay.inject({ type: "entry", group, entry: toBase64(entry) });
      rogue.tip = parseEntry(entry);
    }
    relay.inject({ type: "denied", group });
    await victim.until(() => victim.group.status === "denied");
    assert.deepEqual([victim.state.groups[0].roster, victim.problems()], [roster, ["forged"]]);
    await admin.post("still in");
    await victim.gets("post", "still in");
  },
);

scopedTest("a fork shows when friends compare heads, and when the branches meet", async (scope) => {
  const { real, relay, victim, admin } = await setUp(scope);
  await admin.delivered(victim);
  const branch = await startRelay(scope, { data: backUp(scope, real) });
  await victim.restart(() => void (relay.upstream = branch.url));
  await Promise.all([admin.post("admin takes"), victim.post("victim takes")]);
  await Promise.all([admin.gets("post", "admin takes"), victim.gets("post", "victim takes")]);
  await victim.restart(() => {
    relay.upstream = real.url;
    victim.clock.advance(HEADS_MS);
  });
  assert.equal((await admin.reports("fork")).friend, victim.id);

  await admin.post("on the admin's branch");
  await victim.reports("fork");
  assert.deepEqual(victim.texts("post"), ["victim takes"]);
});

scopedTest(
  "a relay restored from a backup is noticed, and the members refill it",
  async (scope) => {
    const { real, victim, admin, other } = await setUp(scope, freePort());
    const data = backUp(scope, real);
    await victim.post("one");
    await admin.gets("post", "one");
    await admin.client.removeMember(admin.group.id, other.id);
    await admin.post("two");
    await Promise.all([victim.gets("post", "two"), admin.gets("post", "two")]);
    await real.child.stop("SIGKILL");
    await startRelay(scope, { ...real, data });
    await victim.reports("rollback");
    await victim.post("three");
    await admin.gets("post", "three");
    assert.deepEqual(admin.texts("post"), ["one", "two", "three"]);
  },
);

scopedTest("a member behind a lasting gap comes back by being added again", async (scope) => {
  const { real, victim, admin } = await setUp(scope);
  await victim.disconnect();
  await victim.post("may have been sent");
  await admin.post("expired");
  await admin.gets("post", "expired");
  {
    using database = new DatabaseSync(`${real.data}/relay.db`, { timeout: 10_000 });
    database.exec("DELETE FROM entries");
  }
  await victim.connect();
  await victim.reports("gap");
  await admin.client.addMember(admin.group.id, victim.id);
  await victim.reports("lost");
  await victim.post("back");
  await admin.gets("post", "back");
  assert.deepEqual(admin.texts("post"), ["expired", "back"]);
});
