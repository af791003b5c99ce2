/** An item: one signed body, sealed from one Pond to another. */
import type { Card } from "./bodies.ts";
import { type Bytes, concat, fromBase64, Reader, uint, WireError } from "./bytes.ts";
import { checkBucket, pad, unpad } from "./padding.ts";
import {
  hash,
  type Identity,
  KEY_BYTES,
  label,
  SEAL_OVERHEAD,
  sealTo,
  sign,
  SIGNATURE_BYTES,
  unseal,
  verify,
  VERSION,
} from "./suite.ts";

const KINDS = { join: 1, letter: 2, receipt: 3 } as const;
type ItemKind = keyof typeof KINDS;

const HEADER_BYTES = 2;
const OVERHEAD = HEADER_BYTES + SEAL_OVERHEAD + KEY_BYTES + 8 + SIGNATURE_BYTES;

interface Item {
  kind: ItemKind;
  sequence: number;
  body: Bytes;
}

export interface OpenedItem extends Item {
  /** Who signed it. The caller checks that this is who the pairing is with. */
  sender: string;
}

/** All that a relay can read of an item, besides its size. */
export function itemKind(sealed: Bytes): ItemKind {
  checkBucket(sealed);
  const kind = (Object.keys(KINDS) as ItemKind[]).find((name) => KINDS[name] === sealed[1]);
  if (sealed[0] !== VERSION || !kind) throw new WireError("The version or kind is unknown.");
  return kind;
}

export function itemDigest(sealed: Bytes): string {
  return hash("item digest", sealed);
}

export async function sealItem(
  sender: Identity,
  to: { card: Card; pairing: string },
  item: Item,
): Promise<Bytes> {
  const padded = pad(item.body, OVERHEAD);
  const signature = await sign(
    sender,
    signed({ ...item, sender: sender.id }, to.pairing, to.card.id),
  );
  const plain = concat(fromBase64(sender.id), uint(item.sequence, 8), signature, padded);
  const sealed = await sealTo(to.card.sealKey, info(item.kind, to.pairing, to.card.id), plain);
  return concat(uint(VERSION, 1), uint(KINDS[item.kind], 1), sealed);
}

/** Throws `WireError` unless the item was signed for this recipient and pairing. */
export async function openItem(
  recipient: Identity,
  pairing: string,
  sealed: Bytes,
): Promise<OpenedItem> {
  const kind = itemKind(sealed);
  const plain = new Reader(
    await unseal(recipient, info(kind, pairing, recipient.id), sealed.subarray(HEADER_BYTES)),
  );
  const sender = plain.base64(KEY_BYTES);
  const sequence = plain.uint(8);
  const signature = plain.bytes(SIGNATURE_BYTES);
  const item = { kind, sender, sequence, body: unpad(plain.rest(), OVERHEAD) };
  await verify(sender, signed(item, pairing, recipient.id), signature);
  return item;
}

function info(kind: ItemKind, pairing: string, recipient: string): Bytes {
  return label("item", uint(KINDS[kind], 1), fromBase64(pairing), fromBase64(recipient));
}

function signed(item: OpenedItem, pairing: string, recipient: string): Bytes {
  return label(
    "item signature",
    uint(KINDS[item.kind], 1),
    ...[pairing, item.sender, recipient].map(fromBase64),
    uint(item.sequence, 8),
    item.body,
  );
}
