/** Connects to the keyring without holding up a terminal. */
import { AsyncEntry, findCredentialsAsync } from "@napi-rs/keyring";

export const SERVICE = "Pond";
/** A search that fails sooner than this has found no keyring, and not a stalled one. */
const QUICK_MS = 1000;

/** Each is kept, since KeePassXC asks the user about every new one. */
const connections = new Map<string, AsyncEntry>();
let isFirst = true;

/**
 * The library connects in a constructor, which blocks for 2 s if the keyring has stalled. The first
 * connection is made before there is any terminal. Before a later one, a search that can find
 * nothing does the waiting, since that runs on another thread. A worker would cost 17 MB.
 */
export async function connectionTo(account: string, { anew }: { anew: boolean }) {
  if (anew) connections.delete(account);
  if (!isFirst && !connections.has(account)) {
    const start = performance.now();
    await findCredentialsAsync(`${SERVICE} has nothing here`).catch((error) => {
      if (performance.now() - start > QUICK_MS) throw error;
    });
  }
  isFirst = false;
  // Unpinned, the library falls back to the kernel's key store, which a reboot empties.
  return connections.getOrInsertComputed(
    account,
    () => new AsyncEntry(SERVICE, account, { linux: { store: "secret-service" } }),
  );
}
