/** The keyring's entry is named after the folder's path, so a moved folder has to find its key. */
import { existsSync } from "node:fs";
import { smallText, writeDurably } from "../../base/files.ts";
import { type Home, homeAt } from "../../os/home.ts";
import { allSecrets, keyringEntry } from "./keyring.ts";
import type { FoundKey, SealedStore } from "./sealed_store.ts";

export interface MovedKey extends FoundKey {
  /** The folder's old path, if that is known. */
  from: string | null;
  /** Whether a Pond folder may still be using the old entry. */
  isCopy: boolean;
}

const placeFile = (home: Home) => `${home.sealed}.place`;

/** Leaves the folder's path in it, as a hint for after a move. */
export async function notePlace(home: Home): Promise<void> {
  if (smallText(placeFile(home)) === home.root) return;
  await writeDurably(placeFile(home), new TextEncoder().encode(home.root)).catch(() => {});
}

export async function findMovedKey(store: SealedStore, home: Home): Promise<MovedKey | null> {
  // Beside a key of its own, another folder's file is more likely planted than moved.
  const isKeyless = store.state === "keyless";
  const from = smallText(placeFile(home));
  if (from && from !== home.root) {
    const isCopy = existsSync(homeAt(from).sealed);
    if (isCopy && !isKeyless) return null;
    const found = await store.tryKey(await keyringEntry(from).read().catch(() => null));
    return found && { ...found, from, isCopy };
  }
  // A Pond that left no hint saved it last.
  for (const secret of isKeyless && !from ? await allSecrets() : []) {
    const found = await store.tryKey(secret);
    if (found) return { ...found, from: null, isCopy: true };
  }
  return null;
}

/** The old entry goes, or the file that it opens could be played in again. */
export async function carryOver(store: SealedStore, moved: MovedKey): Promise<void> {
  if (await store.rekey(moved) && moved.from && !moved.isCopy) {
    keyringEntry(moved.from).remove().catch(() => {});
  }
}
