/** Properties of every decoder: it undoes its encoder, and refuses all else with `WireError`. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Letter, Name, Post, RosterChange } from "./bodies.ts";
import {
  concat,
  fromBase64,
  Reader,
  toBase64,
  toUtf8,
  uint,
  unlessInvalid,
  WireError,
} from "./bytes.ts";
import { NO_ENTRY, openEntry, openStanza, parseEntry, sealEntry } from "./entry.ts";
import { decodeInvite, encodeInvite } from "./invite.ts";
import { openItem, sealItem } from "./item.ts";
import { fromJson, toJson } from "./json.ts";
import {
  BUCKETS,
  MAX_FRAME_BYTES,
  MAX_MEMBERS,
  MAX_SETTINGS_BYTES,
  MAX_TEXT_BYTES,
} from "./limits.ts";
import { checkProof } from "./proof.ts";
import { AppendRequest, InboxRequest, ListenRequest } from "./requests.ts";
import { encodeEvent, EventDecoder } from "./stream.ts";
import { identityOf, label, randomText } from "./suite.ts";
import vectors from "./vectors.json" with { type: "json" };

const [sender, recipient] = await Promise.all(
  [vectors.people.inviter.seed, vectors.people.joiner.seed].map(identityOf),
);
const { friendship: pairing } = vectors.invite;
const { key } = vectors.entries[1];
const place = { group: vectors.group.id, position: 1, previous: NO_ENTRY };

function property(name, ...parts) {
  const check = parts.pop();
  const property = fc.asyncProperty(...parts, async (...values) => void await check(...values));
  Deno.test(name, () => fc.assert(property, { seed: 8, numRuns: 150 }));
}

/** Bodies of every bucket, with many lengths near a bucket's edge. */
const bodies = fc.tuple(
  fc.constantFrom(0, 256, 768, 3840, 16_128, 60_000),
  fc.nat(256),
  fc.nat(255),
)
  .map(([base, more, fill]) => new Uint8Array(base + more).fill(fill));

/** `bytes` with a bit flipped, its end cut off, or more added. */
function damaged(bytes) {
  const at = fc.nat(bytes.length - 1);
  return fc.oneof(
    fc.tuple(at, fc.nat(7)).map(([index, bit]) => bytes.with(index, bytes[index] ^ 1 << bit)),
    at.map((length) => bytes.slice(0, length)),
    fc.constantFrom(1, 512, 3072).map((length) => concat(bytes, new Uint8Array(length))),
  );
}

function refuses(work) {
  return assert.rejects(Promise.try(work), WireError);
}

property("an item opens to what was sealed", bodies, fc.maxSafeNat(), async (body, sequence) => {
  const item = { kind: "letter", sequence, body };
  const sealed = await sealItem(sender, { card: recipient, pairing }, item);
  assert.ok(BUCKETS.includes(sealed.length));
  assert.deepEqual(await openItem(recipient, pairing, sealed), { ...item, sender: sender.id });
});

property("an entry opens to what was sealed", bodies, fc.nat(3), async (body, stanzas) => {
  const handover = { key, to: Array(stanzas).fill(recipient) };
  const sealed = await sealEntry(sender, { ...place, kind: "roster", key, body, handover });
  assert.ok(BUCKETS.includes(sealed.length));
  assert.deepEqual(await openEntry(parseEntry(sealed), key), { author: sender.id, body });
});

property(
  "a damaged item is refused",
  damaged(fromBase64(vectors.items[1].sealed)),
  (bytes) => refuses(() => openItem(recipient, pairing, bytes)),
);

property(
  "a damaged entry is refused",
  fc.oneof(...vectors.entries.map(({ sealed }) => damaged(fromBase64(sealed)))),
  (bytes) => refuses(() => openEntry(parseEntry(bytes), key)),
);

property(
  "a damaged link is refused",
  damaged(fromBase64(vectors.invite.link.split("#")[1])),
  (bytes) => refuses(() => decodeInvite(`pond://invite#${toBase64(bytes)}`)),
);

property(
  "a link survives white space, brackets and quoting anywhere",
  fc.string({ unit: "grapheme", maxLength: 20 }).filter((name) => Name.safeParse(name).success),
  fc.array(fc.tuple(fc.nat(400), fc.constantFrom(...' \n\t\u00a0\u00ad\u200b<>"`', "\r\n> "))),
  async (name, gaps) => {
    const { fields } = vectors.invite;
    const invite = { ...fields, card: { ...fields.card, name } };
    let link = await encodeInvite(sender, invite);
    for (const [at, gap] of gaps) link = link.slice(0, at) + gap + link.slice(at);
    assert.deepEqual(await decodeInvite(link), invite);
  },
);

property(
  "noise is refused",
  fc.uint8Array({ minLength: 512, maxLength: 512 }),
  fc.string({
    unit: "binary",
  }),
  async (bytes, text) => {
    await refuses(() => openItem(recipient, pairing, bytes.with(0, 1).with(1, 2)));
    const entry = bytes.with(0, 1).with(1, 5).with(18, 0).with(19, 0).with(58, bytes[58] % 6);
    await refuses(() => openStanza(parseEntry(entry), recipient, sender.id));
    await refuses(() => decodeInvite(`pond://invite#${text}`));
    await refuses(() => checkProof(text, { method: "POST", path: "/", body: bytes }));
  },
);

property("JSON of any shape is read or refused", fc.jsonValue(), fc.nat(5), async (value, at) => {
  const samples = [vectors.items[1].body, ...vectors.entries.map(({ body }) => body)];
  const schemas = [Letter, Post, RosterChange, AppendRequest, InboxRequest, ListenRequest];
  for (const sample of samples.map((text) => JSON.parse(text))) {
    const mixed = { ...sample, [Object.keys(sample)[at] ?? "writers"]: value };
    for (const schema of schemas) await unlessInvalid(() => fromJson(schema, toJson(mixed)));
  }
  await refuses(() => fromJson(Post, toJson([value])));
});

property("base64 has one spelling", fc.stringMatching(/^[AQRw_+= -]{0,8}$/), async (text) => {
  const bytes = await unlessInvalid(() => fromBase64(text));
  if (bytes) assert.equal(toBase64(bytes), text);
});

property("numbers survive their encoding", fc.maxSafeNat(), (number) => {
  assert.equal(new Reader(uint(number, 8)).uint(8), number);
});

property(
  "moving a byte between fields changes a label",
  fc.uint8Array({ minLength: 1 }),
  (bytes) => {
    const splits = [0, 1].map((at) => label("name", bytes.slice(0, at), bytes.slice(at)));
    assert.notDeepEqual(splits[0], splits[1]);
  },
);

property(
  "events decode the same however the stream is split",
  fc.array(fc.string({ unit: "grapheme" })),
  fc.integer({ min: 1, max: 200 }),
  (items, size) => {
    const events = items.map((item) => ({ type: "item", writer: key, item }));
    const ignored = ': a comment\ndata: {"type":"from a later relay"}\n\n';
    const bytes = toUtf8(events.map(encodeEvent).join(ignored));
    const [decoder, decoded] = [new EventDecoder(), []];
    for (let at = 0; at < bytes.length; at += size) {
      decoded.push(...decoder.push(bytes.subarray(at, at + size)));
    }
    assert.deepEqual(decoded, events);
  },
);

property(
  "a malformed event is refused",
  fc.jsonValue(),
  (group) => refuses(() => new EventDecoder().push(toUtf8(encodeEvent({ type: "head", group })))),
);

Deno.test("an event over the limit is refused, whether or not it ends", () => {
  const long = encodeEvent({ type: "item", writer: key, item: "A".repeat(MAX_FRAME_BYTES) });
  for (const text of [long, long.trimEnd(), "data: A\n".repeat(MAX_FRAME_BYTES)]) {
    assert.throws(() => new EventDecoder().push(toUtf8(text)), /too long/);
  }
});

Deno.test("the largest post and the largest roster fit, and a larger body does not", async () => {
  const post = { id: place.group, time: 2 ** 52, kind: "k".repeat(32) };
  const text = "x".repeat(MAX_TEXT_BYTES - 2);
  await sealEntry(sender, { ...place, kind: "post", key, body: toJson({ ...post, text }) });
  const card = { ...vectors.invite.fields.card, name: '"'.repeat(64) };
  const to = Array(MAX_MEMBERS).fill(card);
  const body = toJson({ roster: { members: to, settings: "x".repeat(MAX_SETTINGS_BYTES) } });
  const roster = { ...place, kind: "roster", key, body, handover: { key, to }, removed: [card] };
  assert.equal(parseEntry(await sealEntry(sender, roster)).stanzas.length, MAX_MEMBERS + 1);
  await refuses(() => sealEntry(sender, { ...roster, body: new Uint8Array(65_000) }));
});

Deno.test("a member with an unusable key does not stop a new key reaching the others", async () => {
  const to = [{ id: randomText(), sealKey: NO_ENTRY }, recipient];
  const draft = { ...place, kind: "rekey", key, body: toJson({}), handover: { key, to } };
  const entry = parseEntry(await sealEntry(sender, draft));
  assert.deepEqual(await openStanza(entry, recipient, sender.id), { key });
});
