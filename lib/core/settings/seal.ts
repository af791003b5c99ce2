/** The sealed file and the keyring's entry, as docs/storage.md gives them. */
import { Buffer } from "node:buffer";
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { managedNonce, randomBytes } from "@noble/ciphers/utils.js";
import { sha256 } from "@noble/hashes/sha2.js";
import * as z from "zod";
import { refusal } from "../refusals.ts";

const FORMAT = 1;
const MAX_SEALED_BYTES = 4 * 1024 * 1024;

export type Values = Map<string, string>;

/** What the keyring holds. The digest tells apart two saves that were tried under one counter. */
const Anchor = z.object({
  format: z.literal(FORMAT),
  key: z.base64().length(44),
  counter: z.int(),
  digest: z.string(),
});
export type Anchor = z.infer<typeof Anchor>;

/** Null if it is not one. */
export function parseAnchor(secret: string | null): Anchor | "newer" | null {
  try {
    const stored = JSON.parse(secret ?? "");
    return stored.format > FORMAT ? "newer" : Anchor.parse(stored);
  } catch {
    return null;
  }
}

/** The file and the anchor that follow `last`. With none, the key is new. */
export function seal(values: Values, last: Anchor | null): { sealed: Uint8Array; anchor: Anchor } {
  const key = last?.key ?? Buffer.from(randomBytes(32)).toString("base64");
  const counter = (last?.counter ?? 0) + 1;
  const sealed = cipher({ key, counter })
    .encrypt(new TextEncoder().encode(JSON.stringify([...values])));
  if (sealed.length > MAX_SEALED_BYTES) throw refusal("sealed-full");
  return { sealed, anchor: { format: FORMAT, key, counter, digest: digestOf(sealed) } };
}

/** Null unless the file is the one that `anchor` names. Throws if it is there and cannot be read. */
export async function unseal(path: string, anchor: Anchor): Promise<Values | null> {
  const info = await Deno.stat(path).catch(() => null);
  if (!info?.isFile || info.size > MAX_SEALED_BYTES) return null;
  const sealed = await Deno.readFile(path).catch((error) => {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  });
  if (!sealed || digestOf(sealed) !== anchor.digest) return null;
  try {
    return new Map(JSON.parse(new TextDecoder().decode(cipher(anchor).decrypt(sealed))));
  } catch {
    return null;
  }
}

function cipher({ key, counter }: { key: string; counter: number }) {
  const context = new TextEncoder().encode(`pond sealed settings ${FORMAT} ${counter}`);
  return managedNonce(xchacha20poly1305)(Buffer.from(key, "base64"), context);
}

function digestOf(bytes: Uint8Array): string {
  return Buffer.from(sha256(bytes)).toString("base64");
}
