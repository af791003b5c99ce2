/** Items that are rightly signed, by someone who may not say what they say. */
import assert from "node:assert/strict";
import { joining } from "../../lib/features/friends/service/friendships.ts";
import { toBase64 } from "../../lib/protocol/wire/bytes.ts";
import { decodeInvite } from "../../lib/protocol/wire/invite.ts";
import { toJson } from "../../lib/protocol/wire/json.ts";
import { commitmentOf, identityOf, randomText, writerOf } from "../../lib/protocol/wire/suite.ts";
import { HostileRelay } from "./support/hostile_relay.ts";
import { turnRogue } from "./support/member.ts";
import { befriend, formGroup, letterWith, startPonds } from "./support/pond.ts";
import { startRelay } from "./support/relay.ts";
import { scopedTest } from "./support/scope.ts";

const LAST = letterWith("last");

scopedTest("a join with another's id or an unusable key leaves the link open", async (scope) => {
  const relay = await HostileRelay.start(scope, (await startRelay(scope)).url);
  const [a, b] = await startPonds(scope, relay.url, "a", "b");
  const link = await a.client.invite();
  await a.until(() => a.client.connection.state === "online");
  const stranger = await identityOf(randomText());
  const own = { id: stranger.id, sealKey: stranger.sealKey, name: "b" };
  for (const card of [{ ...own, id: b.id }, { ...own, sealKey: toBase64(new Uint8Array(32)) }]) {
    const { token, join } = await joining(stranger, card, await decodeInvite(link), Date.now());
    relay.inject({ type: "item", writer: writerOf(token), item: join });
  }
  await a.reports("forged");
  await b.client.join(link);
  await a.until(() => a.friend(b));
  assert.deepEqual(a.client.friends.map(({ safetyCode }) => safetyCode), [b.friend(a).safetyCode]);
});

scopedTest("a friend cannot confirm letters never sent, or accept twice", async (scope) => {
  const [a, b] = await startPonds(scope, (await startRelay(scope)).url, "a", "b");
  await befriend(b, a);
  const { token } = a.state.friends[0];
  const rogue = await turnRogue(scope, b);
  await a.say(b, "unread");
  await rogue.send(a, { kind: "receipt", sequence: 2, body: toJson({ resend: false }) });
  await rogue.write(a, { type: "accept", token: randomText() });
  await rogue.write(a, LAST);
  await a.gets("letter", "last");
  assert.deepEqual(a.problems(), ["forged", "unusable"]);
  assert.deepEqual([a.friend(b).unconfirmed, a.state.friends[0].token], [1, token]);
});

scopedTest("a welcome cannot name false keys or wind a group back", async (scope) => {
  const [a, b] = await startPonds(scope, (await startRelay(scope)).url, "a", "b");
  await formGroup(a, b);
  const before = b.state.groups;
  const rogue = await turnRogue(scope, a);
  const { id, token, hash, position, roster } = rogue.group;
  const welcome = { type: "welcome", group: id, token, key: randomText(), hash, position, roster };
  await rogue.write(b, welcome);
  const [admin, member] = roster.members;
  const falsified = [
    { admin: b.id },
    { members: [{ ...admin, sealKey: randomText() }, member] },
    { members: [admin, { ...member, sealKey: randomText() }] },
  ];
  for (const fields of falsified) {
    await rogue.write(b, { ...welcome, group: randomText(16), roster: { ...roster, ...fields } });
  }
  await rogue.write(b, LAST);
  await b.gets("letter", "last");
  assert.deepEqual([b.state.groups, b.problems()], [before, ["unusable"]]);
});

scopedTest("a roster cannot name another admin, nor a rekey bring another key", async (scope) => {
  const [a, b, c] = await startPonds(scope, (await startRelay(scope)).url, "a", "b", "c");
  await formGroup(a, b, c);
  await b.disconnect();
  const [admin, leaver] = [await turnRogue(scope, a), await turnRogue(scope, c)];
  const { id, roster } = admin.group;
  const handover = { key: randomText(), to: roster.members };
  const body = toJson({ id, roster: { ...roster, admin: c.id } });
  await admin.append({ kind: "roster", key: handover.key, handover, body });
  leaver.tip = admin.tip;
  await leaver.append({ kind: "leave", body: toJson({}) });
  admin.tip = leaver.tip;
  const commitment = commitmentOf(randomText());
  await admin.append({ kind: "rekey", handover, body: toJson({ commitment }) });

  await b.connect();
  assert.equal((await b.reports("gap")).friend, a.id);
  assert.deepEqual([b.group.admin, b.group.status], [a.id, "locked"]);
  assert.deepEqual(b.problems(), ["forged", "gap"]);
});
