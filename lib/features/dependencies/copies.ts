/** Moves sets into and out of the store. Any agent can write there, so nothing leaves it unchecked. */
import { nextDiskTime } from "../../base/disk_clock.ts";
import { discard } from "../../base/files.ts";
import { cloneTree } from "../../os/process/clone_tree.ts";
import { foldersOf, type KeptSet, type Offer } from "./api.ts";
import { survey } from "./survey.ts";

/** A smaller set is read again each time, which is quicker than waiting for its stamps. */
const SMALL_BYTES = 256 * 1024;
const NO_STAMPS = "0".repeat(64);

function moved(from: string, to: string): Promise<boolean> {
  return Deno.rename(from, to).then(() => true, () => false);
}

/** The daemon removes what is left under such a name once the offer has ended. */
function draftIn({ store, id }: Offer): string {
  return `${store}/${id}-${crypto.randomUUID().slice(-12)}.draft`;
}

/** The stamps of a copy, or null unless it has `content`. */
async function stampsOf(
  { store }: Offer,
  copy: string,
  { content, bytes }: Pick<KeptSet, "content" | "bytes">,
): Promise<string | null> {
  const now = bytes > SMALL_BYTES && await nextDiskTime(store, "ctime").catch(() => null);
  const found = survey(copy, { reads: true });
  if (found?.content !== content) return null;
  // A second change within one tick of the clock leaves the same stamp.
  return now && found.newest < now ? found.stamps : NO_STAMPS;
}

/** Copies `folder` into the store. Null if it is too large or cannot be copied. */
export async function keep(
  offer: Offer,
  folder: string,
  { key, isWhole }: Pick<KeptSet, "key" | "isWhole">,
): Promise<KeptSet | null> {
  const { bytes = Infinity } = survey(folder, { reads: false }) ?? {};
  if (bytes > offer.room) return null;
  const name = `${offer.id}-${crypto.randomUUID().slice(-12)}`;
  const { kept, ready } = foldersOf(offer.store, name);
  const copying = Promise.all([cloneTree(folder, kept), cloneTree(folder, ready)]);
  const content = survey(folder, { reads: true })?.content;
  const stamps = (await copying).every(Boolean) && content &&
    await stampsOf(offer, ready, { content, bytes });
  if (stamps) return { key, name, content, stamps, bytes, isWhole };
  await Promise.all([discard(kept), discard(ready)]);
  return null;
}

/** Puts a copy of `set` at `folder` in one step. False if the store has no true one. */
export async function take(offer: Offer, set: KeptSet, folder: string): Promise<boolean> {
  const { kept, ready } = foldersOf(offer.store, set.name);
  const draft = draftIn(offer);
  const hasContent = () => survey(draft, { reads: true })?.content === set.content;
  const hasStamps = () => survey(draft, { reads: false })?.stamps === set.stamps;
  if (!(await moved(ready, draft) && (hasStamps() || hasContent()))) {
    await discard(draft);
    if (!(await cloneTree(kept, draft) && hasContent())) return false;
  }
  return moved(draft, folder);
}

/** Makes a new ready copy of `set`, and resolves with its stamps. */
export async function makeReady(offer: Offer, set: KeptSet): Promise<string | null> {
  const { kept, ready } = foldersOf(offer.store, set.name);
  const draft = draftIn(offer);
  const stamps = await cloneTree(kept, draft) && await stampsOf(offer, draft, set);
  return stamps && await moved(draft, ready) ? stamps : null;
}
