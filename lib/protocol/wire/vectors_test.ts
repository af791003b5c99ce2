/** Version 1 is promised for ever: these vectors may gain cases, and must never change. */
import assert from "node:assert/strict";
import { Join, Leave, Letter, Post, Receipt, Rekey, RosterChange } from "./bodies.ts";
import { fromBase64, fromUtf8, toUtf8, WireError } from "./bytes.ts";
import { openEntry, openStanza, parseEntry } from "./entry.ts";
import {
  decodeInvite,
  encodeInvite,
  friendshipOf,
  inviteToken,
  pairingOf,
  safetyCode,
} from "./invite.ts";
import { itemDigest, openItem } from "./item.ts";
import { fromJson } from "./json.ts";
import { checkProof, prove } from "./proof.ts";
import { commitmentOf, derive, identityOf, memberOf, writerOf } from "./suite.ts";
import vectors from "./vectors.json" with { type: "json" };

const keys = {};
for (const [name, { seed }] of Object.entries(vectors.people)) keys[name] = await identityOf(seed);

Deno.test("seeds give the recorded keys", () => {
  for (const [name, person] of Object.entries(vectors.people)) {
    const { id, sealKey } = keys[name];
    const { seed } = person;
    assert.deepEqual({ seed, id, sealKey, storageKey: derive(seed, "storage key") }, person);
  }
  assert.equal(memberOf(vectors.group.token, keys.joiner.id), vectors.group.joinerAsMember);
});

Deno.test("the recorded invite encodes, decodes and derives the same", async () => {
  const { link, fields, token, writer, pairing, joinToken, friendship } = vectors.invite;
  assert.equal(await encodeInvite(keys.inviter, fields), link);
  assert.deepEqual(await decodeInvite(link), fields);
  assert.deepEqual([inviteToken(fields.secret), writerOf(token)], [token, writer]);
  assert.deepEqual([pairingOf(fields.secret), friendshipOf(pairing, joinToken)], [
    pairing,
    friendship,
  ]);
  assert.equal(safetyCode(pairing, keys.inviter, keys.joiner), vectors.invite.safetyCode);
});

Deno.test("the recorded items open", async () => {
  for (const { from, to, pairing, kind, sequence, body, digest, sealed } of vectors.items) {
    const item = await openItem(keys[to], pairing, fromBase64(sealed));
    assert.deepEqual(item, { kind, sender: keys[from].id, sequence, body: toUtf8(body) });
    const schema = { join: Join, letter: Letter, receipt: Receipt }[kind];
    // One letter is of a type that Pond does not know, which it must not take for another.
    if (JSON.parse(body).type === "message") assert.throws(() => fromJson(schema, item.body));
    else assert.deepEqual(fromJson(schema, item.body), JSON.parse(body));
    assert.equal(itemDigest(fromBase64(sealed)), digest);
  }
});

Deno.test("the recorded entries chain and open", async () => {
  for (const { sealed, key, newKey, author, body, ...header } of vectors.entries) {
    const entry = parseEntry(fromBase64(sealed));
    assert.partialDeepStrictEqual(entry, { ...header, group: vectors.group.id });
    const opened = await openEntry(entry, key);
    assert.deepEqual([opened.author, fromUtf8(opened.body)], [keys[author].id, body]);
    const schema = { roster: RosterChange, post: Post, leave: Leave, rekey: Rekey }[entry.kind];
    assert.deepEqual(fromJson(schema, opened.body), JSON.parse(body));
    if (newKey) assert.equal((await openStanza(entry, keys.joiner, keys.inviter.id)).key, newKey);
    if (entry.kind === "rekey") assert.equal(JSON.parse(body).commitment, commitmentOf(newKey));
  }
  const roster = parseEntry(fromBase64(vectors.entries[0].sealed));
  assert.equal(await openStanza(roster, keys.removed, keys.inviter.id), "removed");
  await assert.rejects(openStanza(roster, keys.removed, keys.joiner.id), WireError);
});

Deno.test("the recorded proof is made and checked the same", async () => {
  const { time, header } = vectors.proof;
  const request = { ...vectors.proof, body: toUtf8(vectors.proof.body) };
  assert.equal(await prove(keys.inviter, request, time), header);
  assert.deepEqual(await checkProof(header, request), { id: keys.inviter.id, time });
});

Deno.test("every recorded bad input is refused", async () => {
  const decoders = {
    badLinks: decodeInvite,
    badItems: (item) => openItem(keys.joiner, vectors.invite.friendship, fromBase64(item)),
    badEntries: (entry) => openEntry(parseEntry(fromBase64(entry)), vectors.entries[1].key),
  };
  for (const [set, decode] of Object.entries(decoders)) {
    for (const [name, input] of Object.entries(vectors[set])) {
      await assert.rejects(Promise.try(decode, input), WireError, `${set}: ${name}`);
    }
  }
});
