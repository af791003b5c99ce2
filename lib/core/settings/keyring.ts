import { createHash } from "node:crypto";
import { type AsyncEntry, findCredentialsAsync } from "@napi-rs/keyring";
import { refusal } from "../refusals.ts";
import { connectionTo, SERVICE } from "./keyring_connection.ts";

/** How long a person has to answer the keyring's dialog. */
const DIALOG_TIMEOUT_MS = 10 * 60_000;
/** A "no" or a "nothing" that took longer than this came from a person. */
const PERSON_MS = 1500;

const REFUSED = /dismissed|\blocked/i;
const STALLED = /did not receive a reply/i;
const AMBIGUOUS = /is matched by/i;

type Call = (entry: AsyncEntry) => Promise<unknown>;
type Outcome = { value?: unknown; error?: string; ms: number };

/** One secret. A call waits while the keyring asks its user, and rejects if it is locked or missing. */
export interface KeyringEntry {
  /** Null says only that the keyring shows no such entry now. */
  read(): Promise<string | null>;
  write(secret: string): Promise<void>;
}

/** An entry in the Keychain or the Secret Service, over one connection that is renewed if it breaks. */
export class KeyringAccount implements KeyringEntry {
  /** Whether a person turned the last call down, and so would be asked again by the next. */
  wasDeclined = false;
  #giveUp?: () => void;
  #isBroken = false;

  constructor(private account: string) {}

  async read(): Promise<string | null> {
    return await this.#call((entry) => entry.getPassword(), { reads: true }) as string ?? null;
  }

  async write(secret: string): Promise<void> {
    await this.#call((entry) => entry.setPassword(secret));
  }

  async remove(): Promise<void> {
    await this.#call((entry) => entry.deleteCredential());
  }

  /** Fails the call that is waiting. A keyring that ended with its dialog open never answers. */
  giveUp(): void {
    this.#giveUp?.();
  }

  async #call(call: Call, { reads = false } = {}): Promise<unknown> {
    let outcome = await this.#try(call);
    // A keyring that was restarted no longer knows the connection.
    if (outcome && this.#isBroken) outcome = await this.#try(call);
    const { value, error, ms } = outcome ?? { error: "no answer", ms: 0 };
    const isNo = error ? REFUSED.test(error) : reads && !value;
    this.wasDeclined = isNo && ms > PERSON_MS;
    if (error) throw refusal(AMBIGUOUS.test(error) ? "keyring-twice" : "keyring-unavailable");
    return value;
  }

  /** Null if it was given up. */
  async #try(call: Call): Promise<Outcome | null> {
    const { promise, resolve } = Promise.withResolvers<Outcome | null>();
    const timer = setTimeout(this.#giveUp = () => resolve(null), DIALOG_TIMEOUT_MS);
    let start = performance.now();
    let isOver = false;
    connectionTo(this.account, { anew: this.#isBroken })
      .then((entry) => {
        start = performance.now();
        return isOver ? null : call(entry);
      })
      .then((value) => ({ value }), (error) => ({ error: String(error) }))
      .then((outcome) => resolve({ ...outcome, ms: performance.now() - start }));
    const outcome = await promise;
    isOver = true;
    clearTimeout(timer);
    const { error } = outcome ?? { error: "no answer" };
    this.#isBroken = !!error && ![REFUSED, STALLED, AMBIGUOUS].some((kind) => kind.test(error));
    return outcome;
  }
}

/** The entry of the Pond folder at that path. */
export function keyringEntry(pondHome: string): KeyringAccount {
  const digest = createHash("sha256").update(pondHome).digest("hex");
  return new KeyringAccount(`settings-${digest.slice(0, 32)}`);
}

/** The secrets of all Pond folders. A keyring that asks about each entry gives none. */
export async function allSecrets(): Promise<string[]> {
  const found = await findCredentialsAsync(SERVICE).catch(() => []);
  return found.map(({ password }) => password);
}
