import { type Card, Name } from "./bodies.ts";
import {
  type Bytes,
  concat,
  fromBase64,
  fromUtf8,
  Reader,
  toBase64,
  toUtf8,
  uint,
  unlessInvalid,
  WireError,
} from "./bytes.ts";
import { MAX_LINK_LENGTH } from "./limits.ts";
import { relayAddress } from "./relay_address.ts";
import {
  derive,
  hash,
  type Identity,
  KEY_BYTES,
  label,
  sign,
  SIGNATURE_BYTES,
  verify,
  VERSION,
} from "./suite.ts";

const PREFIX = "pond://invite#";
/** Some systems add a slash when they hand a link to its app. */
const LINK = /^pond:\/\/invite\/?#(.*)$/i;
/** What mail and chat put around a link, or inside one that they wrap or quote. */
const WRAPPING = /[\s\p{Cf}<>"'`]/gu;
const CODE_DIGITS = 60;

export interface Invite {
  secret: string;
  expires: number;
  card: Card;
  relay: string;
}

export async function encodeInvite(inviter: Identity, invite: Invite): Promise<string> {
  const { secret, expires, card, relay } = invite;
  const signed = concat(
    uint(VERSION, 1),
    fromBase64(secret),
    uint(expires, 8),
    fromBase64(card.id),
    fromBase64(card.sealKey),
    ...[card.name, relay].map(toUtf8).flatMap((text) => [uint(text.length, 1), text]),
  );
  return PREFIX + toBase64(concat(signed, await sign(inviter, label("invite", signed))));
}

/** Checks the form and the signature. The caller checks `expires`. */
export async function decodeInvite(link: string): Promise<Invite> {
  const fragment = link.length <= MAX_LINK_LENGTH && LINK.exec(link.replace(WRAPPING, ""))?.[1];
  if (!fragment) throw new WireError(`This is not an invite link. One starts with ${PREFIX}.`);
  const bytes = await unlessInvalid(() => fromBase64(fragment));
  if (bytes && bytes[0] > VERSION) {
    throw new WireError("This invite link is from a newer Pond. Update Pond and open it again.");
  }
  const invite = bytes && await unlessInvalid(() => readInvite(bytes));
  if (!invite) throw new WireError("This invite link is damaged. Copy the whole of it again.");
  return invite;
}

async function readInvite(bytes: Bytes): Promise<Invite | undefined> {
  const reader = new Reader(bytes);
  const text = () => fromUtf8(reader.bytes(reader.uint(1)));
  if (reader.uint(1) !== VERSION) return;
  const invite = {
    secret: reader.base64(KEY_BYTES),
    expires: reader.uint(8),
    card: { id: reader.base64(KEY_BYTES), sealKey: reader.base64(KEY_BYTES), name: text() },
    relay: text(),
  };
  const signed = bytes.subarray(0, reader.offset);
  await verify(invite.card.id, label("invite", signed), reader.bytes(SIGNATURE_BYTES));
  const wellFormed = reader.rest().length === 0 && Name.safeParse(invite.card.name).success &&
    relayAddress(invite.relay) === invite.relay;
  return wellFormed ? invite : undefined;
}

export function inviteToken(secret: string): string {
  return derive(secret, "invite token");
}

/** Binds a `join` and the safety code to one invite. It never travels. */
export function pairingOf(secret: string): string {
  return derive(secret, "pairing");
}

/** The pairing of all that follows a `join`. It is new even if the same link is used again. */
export function friendshipOf(pairing: string, joinToken: string): string {
  return hash("friendship", fromBase64(pairing), fromBase64(joinToken));
}

/** Twelve groups of five digits, the same on both sides only if nobody is between them. */
export function safetyCode(pairing: string, inviter: Card, joiner: Card): string {
  const fields = [pairing, inviter.id, inviter.sealKey, joiner.id, joiner.sealKey].map(fromBase64);
  const number = BigInt(`0x${fromBase64(hash("safety code", ...fields)).toHex()}`);
  const digits = number.toString().padStart(CODE_DIGITS, "0").slice(-CODE_DIGITS);
  return digits.match(/.{5}/g)!.join(" ");
}
