/** What a client does with no relay. tests/relay has the rest. */
import assert from "node:assert/strict";
import {
  MAX_GROUPS,
  MAX_MEMBERS,
  MAX_SETTINGS_BYTES,
  MAX_TEXT_BYTES,
} from "../../../protocol/wire/limits.ts";
import { randomText } from "../../../protocol/wire/suite.ts";
import { FriendsClient } from "./client.ts";
import { queueEdit } from "./groups.ts";
import { Journal } from "./journal.ts";
import { MAX_BLOCKS, MAX_BURNED, MAX_OUTBOX, MAX_ROSTER_CHANGES } from "./limits.ts";
import { parseState } from "./state.ts";

function clientTest(name, body) {
  Deno.test(name, async () => {
    const values = new Map();
    const set = (name, value) => Promise.resolve(void values.set(name, value));
    const secrets = { get: (name) => values.get(name), set };
    const clock = { now: () => 1, after: () => assert.fail("It started something while off.") };
    const client = new FriendsClient(await Journal.open(":memory:", secrets, clock));
    await body(client, () => parseState(values.get("friends")));
    await client.close();
  });
}

function refuses(promise, message) {
  return assert.rejects(promise, { name: "FriendsError", message });
}

function card(name = "member") {
  return { id: randomText(), sealKey: randomText(), name };
}

clientTest("it is off until it is given a relay that it may use", async (client) => {
  await refuses(client.invite(), /Turn on Friends/);
  await refuses(client.connect({ address: "http://relay.example.com" }), /Plain HTTP/);
  assert.deepEqual(client.connection, { state: "off" });
  await client.close();
  await refuses(client.setName("late"), /closed/);
});

clientTest("bad input is refused with its rule", async (client) => {
  await refuses(client.createGroup("Group"), /Choose your name/);
  for (
    const name of ["", "a\nb", "a\u202eb", "\u200d", "\u3164", "x".repeat(65), "字".repeat(43)]
  ) {
    await refuses(client.setName(name), /1 to 64 visible characters/);
  }
  await client.setName(" 👩‍💻 é ");
  assert.equal(client.name, "👩‍💻 é");
  await refuses(client.createGroup("a/b"), /no slash/);
  await refuses(client.preview("https://example.com"), /not an invite link/);
  await refuses(client.block(randomText()), /do not know anyone/);
  const group = await client.createGroup("Group");
  await refuses(client.post("other", { kind: "task", text: "" }), /not in that group/);
  await refuses(client.post(group, { kind: "Not a kind", text: "" }), /lower-case word/);
  await refuses(client.post(group, { kind: "task", text: "x".repeat(MAX_TEXT_BYTES) }), /60000/);
  await refuses(client.editGroup(group, "x".repeat(MAX_SETTINGS_BYTES)), /4096/);
  await refuses(client.addMember(group, randomText()), /not your friend/);
  await refuses(client.removeMember(group, randomText()), /not in the group/);
  await refuses(client.removeMember(group, client.id), /leave the group/);
  await refuses(client.block(client.id), /yourself/);
  await client.leaveGroup(group);
  await refuses(client.post(group, { kind: "task", text: "" }), /leaving/);
  await client.forgetGroup(group);
  assert.deepEqual(client.events(), [{
    type: "group-left",
    group,
    name: "Group",
    reason: "left",
    number: 1,
  }]);
});

clientTest(
  "the outbox, the groups and their members stop at their limits",
  async (client, state) => {
    await client.setName("admin");
    const group = await client.createGroup("Group");
    const post = () => client.post(group, { kind: "task", text: "" });
    await Promise.all(Array.from({ length: MAX_OUTBOX }, post));
    await refuses(post(), /1000 items are already waiting/);
    for (let count = 1; count < MAX_ROSTER_CHANGES; count++) await client.editGroup(group, "");
    await refuses(client.editGroup(group, ""), /Too many changes/);
    for (let count = 1; count < MAX_GROUPS; count++) await client.createGroup("Group");
    await refuses(client.createGroup("Group"), /up to 32 groups/);

    const draft = state();
    for (const each of draft.groups) each.edits = [];
    draft.groups[0].roster.members.push(...Array.from({ length: MAX_MEMBERS - 2 }, () => card()));
    const add = () => queueEdit(draft, client.id, group, { add: card() });
    add();
    assert.throws(add, /up to 32 members/);
  },
);

clientTest("the sealed record stays under 1 MB with every list full", async (client, state) => {
  const name = '"'.repeat(32) + "字".repeat(32);
  await client.setName(name);
  const settings = "x".repeat(MAX_SETTINGS_BYTES - 2);
  const id = await client.createGroup(name);
  for (let count = 1; count < MAX_ROSTER_CHANGES; count++) await client.editGroup(id, settings);
  const full = state();
  const [group] = full.groups;
  const members = Array(MAX_MEMBERS).fill(card(name));
  const { edits } = group;
  full.groups = Array(MAX_GROUPS).fill({ ...group, roster: { name, settings, members } })
    .map((each, at) => ({ ...each, edits: at === 0 ? edits : edits.slice(0, 1) }));
  full.blocked = Array(MAX_BLOCKS).fill({ id: client.id, name });
  full.burned = Array(MAX_BURNED).fill(1e9);
  const friendsAndInvites = 100_000;
  assert.ok(new Blob([JSON.stringify(full)]).size + friendsAndInvites < 1_000_000);
  await refuses(client.editGroup(await client.createGroup("Another"), ""), /Too many changes/);
});
