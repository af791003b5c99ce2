/** Named values that only Pond can write. docs/storage.md gives the format. */
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { managedNonce, randomBytes } from "@noble/ciphers/utils.js";
import { sha256 } from "@noble/hashes/sha2.js";
import * as z from "zod";
import { Queue } from "../../base/async/queue.ts";
import { writeDurably } from "../../base/files.ts";
import { refusal } from "../refusals.ts";
import type { KeyringEntry } from "./keyring.ts";

const FORMAT = 1;
const MAX_SEALED_BYTES = 4 * 1024 * 1024;

/** What the keyring holds. The digest tells apart two saves that were tried under one counter. */
const Anchor = z.object({
  format: z.literal(FORMAT),
  key: z.base64().length(44),
  counter: z.int(),
  digest: z.string(),
});
type Anchor = z.infer<typeof Anchor>;

/**
 * "rejected": the file is not the one last saved, so the store starts anew from `whenRejected`.
 * "unavailable" and "newer": nothing can be saved, and nothing on disk is touched.
 */
export type SealState = "sealed" | "rejected" | "unavailable" | "newer";

export class SealedStore {
  state: SealState = "unavailable";
  readonly whenRejected = new Map<string, string>();
  #values = new Map<string, string>();
  #anchor: Anchor | null = null;
  #queue = new Queue();
  #next: string;

  constructor(
    private path: string,
    private keyring: KeyringEntry,
    private options: { readOnly?: boolean } = {},
  ) {
    this.#next = `${path}.next`;
  }

  get(name: string): string | undefined {
    return this.#values.get(name);
  }

  load(): Promise<void> {
    return this.#queue.run(async () => {
      this.state = await this.#load().catch(() => "unavailable" as const);
      if (this.state !== "rejected") return;
      this.#values = new Map(this.whenRejected);
    });
  }

  /** Sets or, with undefined, removes a value. It is durable on return, and unchanged on failure. */
  set(name: string, value: string | undefined): Promise<void> {
    return this.#queue.run(async () => {
      if (this.options.readOnly) throw new Error("This store is read-only.");
      if (this.state === "unavailable") throw refusal("keyring-unavailable");
      if (this.state === "newer") throw refusal("data-newer");
      const values = new Map(this.#values);
      if (value === undefined) values.delete(name);
      else values.set(name, value);
      await this.#save(values);
    });
  }

  async #load(): Promise<SealState> {
    const secret = await this.keyring.read();
    this.#values = new Map();
    this.#anchor = null;
    if (secret === null) return existsSync(this.path) ? "rejected" : "sealed";
    const stored = parseJson(secret);
    if (z.object({ format: z.int().gt(FORMAT) }).safeParse(stored).success) return "newer";
    const anchor = this.#anchor = Anchor.safeParse(stored).data ?? null;
    if (!anchor) return "rejected";

    for (const path of [this.path, this.#next]) {
      const sealed = await readSmallFile(path);
      if (!sealed || digestOf(sealed) !== anchor.digest) continue;
      this.#values = new Map(JSON.parse(new TextDecoder().decode(cipher(anchor).decrypt(sealed))));
      if (path === this.#next && !this.options.readOnly) await Deno.rename(path, this.path);
      return "sealed";
    }
    return "rejected";
  }

  /** The keyring's update is the moment of change: before it the old file opens, after it the new. */
  async #save(values: Map<string, string>): Promise<void> {
    const key = this.#anchor?.key ?? Buffer.from(randomBytes(32)).toString("base64");
    const counter = (this.#anchor?.counter ?? 0) + 1;
    const sealed = cipher({ key, counter })
      .encrypt(new TextEncoder().encode(JSON.stringify([...values])));
    if (sealed.length > MAX_SEALED_BYTES) throw refusal("sealed-full");
    const anchor: Anchor = { format: FORMAT, key, counter, digest: digestOf(sealed) };

    await writeDurably(this.#next, sealed);
    const wasRejected = this.state === "rejected";
    try {
      await this.keyring.write(JSON.stringify(anchor));
      // It may be good settings whose keyring is away, so it is kept.
      if (wasRejected && existsSync(this.path)) {
        await Deno.rename(this.path, `${this.path}.rejected`);
      }
      await Deno.rename(this.#next, this.path);
    } catch (error) {
      // The write may yet land. Both files stay as they are until a load has seen which one holds.
      this.state = "unavailable";
      throw error;
    }
    this.#anchor = anchor;
    this.#values = values;
    this.state = "sealed";
  }
}

function cipher({ key, counter }: { key: string; counter: number }) {
  const context = new TextEncoder().encode(`pond sealed settings ${FORMAT} ${counter}`);
  return managedNonce(xchacha20poly1305)(Buffer.from(key, "base64"), context);
}

function digestOf(bytes: Uint8Array): string {
  return Buffer.from(sha256(bytes)).toString("base64");
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

async function readSmallFile(path: string): Promise<Uint8Array | null> {
  const info = await Deno.stat(path).catch(() => null);
  return info?.isFile && info.size <= MAX_SEALED_BYTES
    ? Deno.readFile(path).catch(() => null)
    : null;
}
