/** Named values that only Pond can write. */
import { existsSync } from "node:fs";
import { Changes } from "../../base/async/changes.ts";
import { Queue } from "../../base/async/queue.ts";
import { writeDurably } from "../../base/files.ts";
import type { Failure } from "../../base/refusal.ts";
import { explain } from "../../base/trouble.ts";
import { refusal, REFUSALS } from "../refusals.ts";
import type { KeyringEntry } from "./keyring.ts";
import { type Anchor, parseAnchor, seal, unseal, type Values } from "./seal.ts";
import { Withdrawals } from "./withdrawals.ts";

/** After this, nobody waits for the keyring. The call goes on, since a person may yet answer it. */
const PATIENCE_MS = 3000;

/**
 * "rejected": the file is not the one last saved, so the store starts anew from `whenRejected`.
 * "keyless": there are settings, and the keyring shows no key for them. It may be only out of sight.
 * "keyless", "unavailable" and "newer": nothing can be saved, and the sealed file is not touched.
 */
export type SealState = "sealed" | "rejected" | "keyless" | "unavailable" | "newer";

export type Edits = [name: string, value: string | undefined][];

/** The key that another folder's entry has for this folder's file. */
export interface FoundKey {
  anchor: Anchor;
  values: Values;
}

export class SealedStore {
  readonly whenRejected: Values = new Map();
  readonly withdrawals: Withdrawals;
  /** Notified after each load and save, and when one starts to wait. */
  readonly changes = new Changes();
  /** Whether the saved values were read. They stay in force when the keyring goes. */
  isKnown = false;
  /** The keyring has not answered in time, and still may. */
  isWaiting = false;
  /** Why it is "unavailable". */
  problem: Failure = REFUSALS["keyring-unavailable"];
  /** Whether a load made values safe because a change to them was never sealed. */
  hasReset = false;
  #state: SealState = "unavailable";
  #values: Values = new Map();
  #anchor: Anchor | null = null;
  /** What the keyring held when it was last read or written. */
  #secret: string | null = null;
  #queue = new Queue();
  #next: string;
  #hadFile: boolean;

  constructor(
    private path: string,
    private keyring: KeyringEntry,
    private options: { readOnly?: boolean } = {},
  ) {
    this.#next = `${path}.next`;
    this.#hadFile = this.hasFile;
    this.withdrawals = new Withdrawals(`${path}.withdrawn`);
  }

  get state(): SealState {
    return this.isWaiting ? "unavailable" : this.#state;
  }

  get canSave(): boolean {
    return this.state === "sealed" || this.state === "rejected";
  }

  get hasFile(): boolean {
    return existsSync(this.path);
  }

  /** Whether there are saved values that could not be read. It does not look at the disk. */
  get isHidden(): boolean {
    return !this.isKnown && this.#hadFile;
  }

  get hasKey(): boolean {
    return this.#anchor !== null;
  }

  get(name: string): string | undefined {
    return this.#values.get(name);
  }

  /** Settles as `work` does, or resolves as soon as the keyring keeps the store waiting. */
  async briefly(work: Promise<unknown>): Promise<void> {
    const done = new AbortController();
    const waits = this.changes.until(() => this.isWaiting, { signal: done.signal });
    await Promise.race([work, waits]).finally(() => done.abort());
  }

  load(): Promise<void> {
    return this.isWaiting ? Promise.resolve() : this.briefly(this.open());
  }

  /** The same, for as long as the keyring takes. */
  open(): Promise<void> {
    return this.#inTurn(() => this.#load().catch((error) => this.#fail(error)));
  }

  /** Sets or, with undefined, removes a value. It is durable on return, and unchanged on failure. */
  async set(name: string, value: string | undefined): Promise<void> {
    const late = new AbortController();
    let isSaved = false;
    if (!this.isWaiting) {
      await this.briefly(this.save([[name, value]], late.signal).then(() => isSaved = true));
    }
    late.abort(refusal("keyring-unavailable"));
    if (!isSaved) throw late.signal.reason;
  }

  /** The same for several values, for as long as the keyring takes or until `signal` aborts. */
  save(edits: Edits, signal?: AbortSignal): Promise<void> {
    return this.#inTurn(async () => {
      await this.#confirm();
      signal?.throwIfAborted();
      const values = new Map(this.#values);
      for (const [name, value] of edits) {
        if (value === undefined) values.delete(name);
        else values.set(name, value);
      }
      await this.#write(values, this.#anchor);
      await this.withdrawals.clear(edits.map(([name]) => name)).catch(() => {});
    });
  }

  /** Finds out whether a save could be made now, which `state` then shows. */
  check(): Promise<void> {
    return this.briefly(this.#inTurn(() => this.#confirm()).catch(() => {}));
  }

  async tryKey(secret: string | null): Promise<FoundKey | null> {
    const anchor = parseAnchor(secret);
    if (!anchor || anchor === "newer") return null;
    const values = await unseal(this.path, anchor) ?? await unseal(this.#next, anchor);
    return values && { anchor, values };
  }

  /**
   * Only at the owner's word: writes the entry anew, from `found` or else from the values in force.
   * It does nothing, and says false, if the folder's own key has turned up meanwhile.
   */
  rekey(found: FoundKey | null): Promise<boolean> {
    return this.#inTurn(async () => {
      await this.#load().catch((error) => this.#fail(error));
      if (this.#state === "unavailable") throw refusal("keyring-unavailable");
      if (this.#state !== "keyless" && !(found && this.#state === "rejected")) return false;
      const values = new Map(found?.values ?? (this.isKnown ? this.#values : this.whenRejected));
      this.hasReset = this.withdrawals.applyTo(values);
      await this.#write(values, found?.anchor ?? null);
      return true;
    });
  }

  #inTurn<T>(job: () => Promise<T>): Promise<T> {
    return this.#queue.run(() =>
      job().finally(() => {
        this.isWaiting = false;
        this.changes.notify();
      })
    );
  }

  /** A call to the keyring. If it is slow, the store counts as waiting for the rest of the turn. */
  #timed<T>(call: Promise<T>): Promise<T> {
    const timer = setTimeout(() => {
      this.isWaiting = true;
      this.changes.notify();
    }, PATIENCE_MS);
    return call.finally(() => clearTimeout(timer));
  }

  #fail(error: unknown): void {
    this.#state = "unavailable";
    this.problem = explain(error)?.failure ?? REFUSALS["keyring-unavailable"];
  }

  async #load(): Promise<void> {
    this.#hadFile ||= this.hasFile;
    const secret = await this.#timed(this.keyring.read());
    const anchor = parseAnchor(secret);
    if (anchor === "newer") return this.#adopt("newer", new Map());
    if (!anchor && (secret !== null || this.hasFile || this.hasKey)) {
      this.#state = "keyless";
      return;
    }
    let values = anchor ? await unseal(this.path, anchor) : new Map();
    if (anchor && !values) {
      values = await unseal(this.#next, anchor);
      if (values && !this.options.readOnly) await Deno.rename(this.#next, this.path);
    }
    [this.#anchor, this.#secret] = [anchor, secret];
    this.#adopt(values ? "sealed" : "rejected", values ?? new Map(this.whenRejected));
  }

  #adopt(state: SealState, values: Values): void {
    this.hasReset = this.withdrawals.applyTo(values) || this.hasReset;
    [this.#state, this.#values, this.isKnown] = [state, values, state !== "newer"];
  }

  /** Throws unless the keyring still shows the entry that a write would replace. */
  async #confirm(): Promise<void> {
    if (this.#state === "newer") throw refusal("data-newer");
    if (this.#state === "sealed" || this.#state === "rejected") {
      try {
        if (await this.#timed(this.keyring.read()) === this.#secret) return;
        // Another of the user's keyrings may be open. Only a load can tell.
        this.#fail(null);
      } catch (error) {
        this.#fail(error);
      }
    }
    throw refusal("keyring-unavailable");
  }

  /** The keyring's update is the moment of change: before it the old file opens, after it the new. */
  async #write(values: Values, last: Anchor | null): Promise<void> {
    if (this.options.readOnly) throw new Error("This store is read-only.");
    const { sealed, anchor } = seal(values, last);
    const secret = JSON.stringify(anchor);
    await writeDurably(this.#next, sealed);
    try {
      await this.#timed(this.keyring.write(secret));
      // It may be good settings whose key is elsewhere, so it is kept.
      if (this.#state !== "sealed" && this.hasFile) {
        await Deno.rename(this.path, `${this.path}.rejected`);
      }
      await Deno.rename(this.#next, this.path);
    } catch (error) {
      // The write may yet land. Both files stay as they are until a load has seen which one holds.
      this.#fail(error);
      throw error;
    }
    [this.#anchor, this.#secret, this.#values] = [anchor, secret, values];
    [this.#state, this.isKnown] = ["sealed", true];
  }
}
