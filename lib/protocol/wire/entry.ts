/** An entry: one signed body in a group's hash-chained log. */
import type { Card } from "./bodies.ts";
import {
  type Bytes,
  concat,
  fromBase64,
  Reader,
  toBase64,
  uint,
  unlessInvalid,
  WireError,
} from "./bytes.ts";
import { ID_BYTES } from "./json.ts";
import { MAX_MEMBERS } from "./limits.ts";
import { checkBucket, pad, unpad } from "./padding.ts";
import {
  cipher,
  commitmentOf,
  hash,
  type Identity,
  KEY_BYTES,
  label,
  NONCE_BYTES,
  randomBytes,
  SEAL_OVERHEAD,
  sealTo,
  sign,
  SIGNATURE_BYTES,
  TAG_BYTES,
  unseal,
  verify,
  VERSION,
} from "./suite.ts";

const KINDS = { post: 4, roster: 5, leave: 6, rekey: 7 } as const;
type EntryKind = keyof typeof KINDS;

/** `previous` at position 1. */
export const NO_ENTRY = toBase64(new Uint8Array(32));

const STANZA_BYTES = SEAL_OVERHEAD + SIGNATURE_BYTES;
/** One for each member, and one for a member being removed. */
const MAX_STANZAS = MAX_MEMBERS + 1;
const INNER_OVERHEAD = KEY_BYTES + SIGNATURE_BYTES + TAG_BYTES;

export interface EntryHeader {
  kind: EntryKind;
  group: string;
  position: number;
  previous: string;
}

/** An entry as anyone can read it. Nothing here is authentic until it has been opened. */
export interface Entry extends EntryHeader {
  hash: string;
  stanzas: Bytes[];
  front: Bytes;
  ciphertext: Bytes;
}

export interface EntryDraft extends EntryHeader {
  key: string;
  body: Bytes;
  /** A new key, and who is handed it. */
  handover?: { key: string; to: Card[] };
  /** Who is told that they are removed. */
  removed?: Card[];
}

export function parseEntry(sealed: Bytes): Entry {
  checkBucket(sealed);
  const reader = new Reader(sealed);
  const [version, code] = reader.bytes(2);
  const kind = (Object.keys(KINDS) as EntryKind[]).find((name) => KINDS[name] === code);
  if (version !== VERSION || !kind) throw new WireError("The version or kind is unknown.");
  const group = reader.base64(ID_BYTES);
  const position = reader.uint(8);
  const previous = reader.base64(KEY_BYTES);
  const count = reader.uint(1);
  if (position === 0 || count > (kind === "roster" || kind === "rekey" ? MAX_STANZAS : 0)) {
    throw new WireError("The header is wrong.");
  }
  const stanzas = Array.from({ length: count }, () => reader.bytes(STANZA_BYTES));
  reader.bytes(NONCE_BYTES);
  const front = sealed.subarray(0, reader.offset);
  const ciphertext = reader.rest();
  return {
    kind,
    group,
    position,
    previous,
    hash: hash("entry", sealed),
    stanzas,
    front,
    ciphertext,
  };
}

export async function sealEntry(author: Identity, draft: EntryDraft): Promise<Bytes> {
  const { key, body, handover, removed = [] } = draft;
  const header = encodeHeader(draft);
  const stanzas = await Promise.all([
    ...handover?.to.map((card) =>
      sealStanza(header, card, concat(fromBase64(handover.key), new Uint8Array(KEY_BYTES)))
    ) ?? [],
    ...removed.map(async (card) =>
      sealStanza(header, card, await sign(author, label("removal", header, fromBase64(card.id))))
    ),
  ]);
  const front = concat(header, uint(stanzas.length, 1), ...stanzas, randomBytes(NONCE_BYTES));
  const padded = pad(body, front.length + INNER_OVERHEAD);
  const signature = await sign(author, signed(front, key, author.id, body));
  const plain = concat(fromBase64(author.id), signature, padded);
  return concat(front, cipher(key, front.subarray(-NONCE_BYTES), front).encrypt(plain));
}

/** Throws `WireError` unless `author` signed it. The caller checks that they may. */
export async function openEntry(
  { front, ciphertext }: Entry,
  key: string,
): Promise<{ author: string; body: Bytes }> {
  const plain = new Reader(cipher(key, front.subarray(-NONCE_BYTES), front).decrypt(ciphertext));
  const author = plain.base64(KEY_BYTES);
  const signature = plain.bytes(SIGNATURE_BYTES);
  const body = unpad(plain.rest(), front.length + INNER_OVERHEAD);
  await verify(author, signed(front, key, author, body), signature);
  return { author, body };
}

/** What the entry's stanzas hold for `member`: its key, or a removal that `admin` signed. */
export async function openStanza(
  entry: Entry,
  member: Identity,
  admin: string,
): Promise<{ key: string } | "removed"> {
  const fields = [encodeHeader(entry), fromBase64(member.id)];
  for (const stanza of entry.stanzas) {
    const plain = await unlessInvalid(() => unseal(member, label("stanza", ...fields), stanza));
    if (!plain) continue;
    if (!plain.subarray(KEY_BYTES).some(Boolean)) {
      return { key: toBase64(plain.subarray(0, KEY_BYTES)) };
    }
    await verify(admin, label("removal", ...fields), plain);
    return "removed";
  }
  throw new WireError("The entry holds no key for this member.");
}

/** A member with an unusable key gets noise, so that they cannot stop the others' key changing. */
async function sealStanza(header: Bytes, card: Card, plain: Bytes): Promise<Bytes> {
  const info = label("stanza", header, fromBase64(card.id));
  return await unlessInvalid(() => sealTo(card.sealKey, info, plain)) ?? randomBytes(STANZA_BYTES);
}

function encodeHeader({ kind, group, position, previous }: EntryHeader): Bytes {
  return concat(
    uint(VERSION, 1),
    uint(KINDS[kind], 1),
    fromBase64(group),
    uint(position, 8),
    fromBase64(previous),
  );
}

function signed(front: Bytes, key: string, author: string, body: Bytes): Bytes {
  const commitment = fromBase64(commitmentOf(key));
  return label("entry signature", front, commitment, fromBase64(author), body);
}
