import { createHash } from "node:crypto";
import { AsyncEntry } from "@napi-rs/keyring";
import { deadline } from "../../base/async/deadline.ts";
import { refusal } from "../refusals.ts";

/** A locked keyring answers only when the user unlocks it, which may be never. */
const KEYRING_TIMEOUT_MS = 3000;

/** One secret. Both calls reject when the keyring is locked or missing. */
export interface KeyringEntry {
  read(): Promise<string | null>;
  write(secret: string): Promise<void>;
}

/** The Pond folder's entry in the Keychain or the Secret Service. */
export function keyringEntry(pondHome: string): KeyringEntry {
  const digest = createHash("sha256").update(pondHome).digest("hex");
  return keyringAccount(`settings-${digest.slice(0, 32)}`);
}

export function keyringAccount(account: string): KeyringEntry & { remove(): Promise<unknown> } {
  // Unpinned, the library falls back to the kernel's key store, which a reboot empties.
  const open = () => new AsyncEntry("Pond", account, { linux: { store: "secret-service" } });
  const unavailable = () => refusal("keyring-unavailable");

  async function use<T>(call: (entry: AsyncEntry) => Promise<T>): Promise<T> {
    try {
      return await deadline(call(open()), KEYRING_TIMEOUT_MS, unavailable);
    } catch {
      throw unavailable();
    }
  }

  return {
    read: async () => await use((entry) => entry.getPassword()) ?? null,
    write: (secret) => use((entry) => entry.setPassword(secret)),
    remove: () => use((entry) => entry.deleteCredential()),
  };
}
