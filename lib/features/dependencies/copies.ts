/** Moves sets into and out of the store. Any agent can write there, so nothing leaves it unchecked. */
import { nextDiskTime } from "../../base/disk_clock.ts";
import { discard } from "../../base/files.ts";
import { restoreTree, saveTree } from "../../os/process/saved_tree.ts";
import { type KeptSet, type Offer, placesOf } from "./api.ts";
import { survey } from "./survey.ts";

/** A smaller set is read again each time, which is quicker than waiting for its stamps. */
const SMALL_BYTES = 256 * 1024;
const NO_STAMPS = "0".repeat(64);

export function moved(from: string, to: string): Promise<boolean> {
  return Deno.rename(from, to).then(() => true, () => false);
}

/** The daemon removes what is left under such a name once the offer has ended. */
function draftIn({ store, id }: Offer): string {
  return `${store}/${id}-${crypto.randomUUID().slice(-12)}.draft`;
}

/** Saves `folder` in the store. Null if it is too large or cannot be saved. */
export async function keep(
  offer: Offer,
  folder: string,
  { key, isWhole }: Pick<KeptSet, "key" | "isWhole">,
): Promise<KeptSet | null> {
  const name = `${offer.id}-${crypto.randomUUID().slice(-12)}`;
  const { kept } = placesOf(offer.store, name);
  const found = await saveTree(
    folder,
    kept,
    () => survey(folder, { reads: true, maxBytes: offer.room }),
  );
  return found &&
    { key, name, content: found.content, stamps: NO_STAMPS, bytes: found.bytes, isWhole };
}

/** A folder that holds `set`, and that no other setup will take. Null if the store has no true one. */
export async function claim(offer: Offer, set: KeptSet): Promise<string | null> {
  const { kept, ready } = placesOf(offer.store, set.name);
  const draft = draftIn(offer);
  const hasContent = () => survey(draft, { reads: true })?.content === set.content;
  const hasStamps = () =>
    set.stamps !== NO_STAMPS && survey(draft, { reads: false })?.stamps === set.stamps;
  if (await moved(ready, draft) && (hasStamps() || hasContent())) return draft;
  await discard(draft);
  return await restoreTree(kept, draft) && hasContent() ? draft : null;
}

/** Makes a new ready copy of `set`, and resolves with its stamps. */
export async function makeReady(offer: Offer, set: KeptSet): Promise<string | null> {
  const { kept, ready } = placesOf(offer.store, set.name);
  const draft = draftIn(offer);
  if (!await restoreTree(kept, draft)) return null;
  const now = set.bytes > SMALL_BYTES && await nextDiskTime(offer.store, "ctime").catch(() => null);
  const found = survey(draft, { reads: true });
  if (found?.content !== set.content || !await moved(draft, ready)) return null;
  // A second change within one tick of the clock leaves the same stamp.
  return now && found.newest < now ? found.stamps : NO_STAMPS;
}
