/** The one cipher suite. Keys are base64url text; all that is signed or hashed is a `label`. */
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { hkdf } from "@noble/hashes/hkdf.js";
import { sha256 } from "@noble/hashes/sha2.js";
import * as HPKE from "hpke";
import { type Bytes, concat, fromBase64, toBase64, toUtf8, uint, WireError } from "./bytes.ts";

export const VERSION = 1;
export const KEY_BYTES = 32;
export const SIGNATURE_BYTES = 64;
export const NONCE_BYTES = 24;
export const TAG_BYTES = 16;
/** What `sealTo` adds to its plaintext. */
export const SEAL_OVERHEAD = KEY_BYTES + TAG_BYTES;

const hpke = new HPKE.CipherSuite(
  HPKE.KEM_DHKEM_X25519_HKDF_SHA256,
  HPKE.KDF_HKDF_SHA256,
  HPKE.AEAD_AES_256_GCM,
);

/** RFC 8410's wrapping of an Ed25519 seed, the only private form that Web Crypto imports. */
const PKCS8_PREFIX = Uint8Array.fromHex("302e020100300506032b657004220420");

/** A Pond's keys. `id` and `sealKey` are public. */
export interface Identity {
  id: string;
  sealKey: string;
  signing: CryptoKey;
  sealing: HPKE.KeyPair<CryptoKey>;
}

export function randomBytes(length: number): Bytes {
  return crypto.getRandomValues(new Uint8Array(length));
}

export function randomText(byteLength: number = KEY_BYTES): string {
  return toBase64(randomBytes(byteLength));
}

/** Separates domains: no two different lists of name and fields give the same bytes. */
export function label(name: string, ...fields: Uint8Array[]): Bytes {
  const parts = [toUtf8(`pond/${VERSION} ${name}`), ...fields];
  return concat(...parts.flatMap((part) => [uint(part.length, 4), part]));
}

export function hash(name: string, ...fields: Uint8Array[]): string {
  return toBase64(sha256(label(name, ...fields)));
}

export function derive(secret: string, name: string): string {
  return toBase64(hkdf(sha256, fromBase64(secret), undefined, label(name), KEY_BYTES));
}

/** The form in which a relay keeps a token. */
export function writerOf(token: string): string {
  return hash("token", fromBase64(token));
}

/** A member as a relay keeps them. Without the group's token it cannot be tied to an inbox. */
export function memberOf(groupToken: string, id: string): string {
  return hash("member", fromBase64(groupToken), fromBase64(id));
}

export function commitmentOf(key: string): string {
  return hash("group key", fromBase64(key));
}

export async function identityOf(seed: string): Promise<Identity> {
  const pkcs8 = concat(PKCS8_PREFIX, fromBase64(derive(seed, "signing key")));
  const signing = await crypto.subtle.importKey("pkcs8", pkcs8, "Ed25519", true, ["sign"]);
  const sealing = await hpke.DeriveKeyPair(fromBase64(derive(seed, "sealing key")));
  return {
    id: (await crypto.subtle.exportKey("jwk", signing)).x!,
    sealKey: toBase64(await hpke.SerializePublicKey(sealing.publicKey)),
    signing,
    sealing,
  };
}

export async function sign(signer: Identity, message: Bytes): Promise<Bytes> {
  return new Uint8Array(await crypto.subtle.sign("Ed25519", signer.signing, message));
}

/** Throws `WireError` unless `id` signed `message`. */
export async function verify(id: string, message: Bytes, signature: Bytes): Promise<void> {
  const valid = await crypto.subtle.importKey("raw", fromBase64(id), "Ed25519", false, ["verify"])
    .then((key) => crypto.subtle.verify("Ed25519", key, signature, message))
    .catch(() => false);
  if (!valid) throw new WireError("The signature is wrong.");
}

/** Throws `WireError` for a key of low order, to which nothing can be sealed. */
export async function sealTo(sealKey: string, info: Bytes, plain: Bytes): Promise<Bytes> {
  try {
    const key = await hpke.DeserializePublicKey(fromBase64(sealKey));
    const { encapsulatedSecret, ciphertext } = await hpke.Seal(key, plain, { info });
    return concat(encapsulatedSecret, ciphertext);
  } catch (cause) {
    throw new WireError("The sealing key is not usable.", { cause });
  }
}

export async function unseal(recipient: Identity, info: Bytes, sealed: Bytes): Promise<Bytes> {
  const [enc, ciphertext] = [sealed.slice(0, KEY_BYTES), sealed.slice(KEY_BYTES)];
  try {
    return new Uint8Array(await hpke.Open(recipient.sealing, enc, ciphertext, { info }));
  } catch {
    throw new WireError("The seal does not open.");
  }
}

interface Cipher {
  encrypt(plain: Bytes): Bytes;
  decrypt(ciphertext: Bytes): Bytes;
}

/** Symmetric encryption for one message. `nonce` must be random. */
export function cipher(key: string, nonce: Bytes, associated: Bytes): Cipher {
  const create = () => xchacha20poly1305(fromBase64(key), nonce, associated);
  return {
    encrypt: (plain) => create().encrypt(plain) as Bytes,
    decrypt(ciphertext) {
      try {
        return create().decrypt(ciphertext) as Bytes;
      } catch {
        throw new WireError("The seal does not open.");
      }
    },
  };
}
