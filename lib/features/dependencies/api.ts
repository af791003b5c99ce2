/** What the daemon and `pond dependencies`, which runs inside a setup command, tell each other. */
import * as z from "zod";

const Digest = z.string().regex(/^[0-9a-f]{64}$/);
/** Of a set: the id of the setup that kept it, and the start of its key. */
export const SET_NAME = /^[0-9a-f-]{36}-[0-9a-f]{12}/;

/** One `node_modules` as npm unpacked it, before any script ran. */
export const KeptSet = z.object({
  /** Of all that decides what npm unpacks: the first half of files, and the second of settings. */
  key: Digest,
  name: z.string().regex(new RegExp(`${SET_NAME.source}$`)),
  content: Digest,
  /** Those of its ready copy, when that was last known to have `content`. */
  stamps: Digest,
  bytes: z.int().min(0),
  /** Whether no package was left out of it. */
  isWhole: z.boolean(),
});
export type KeptSet = z.infer<typeof KeptSet>;

/** It travels in the environment, since an agent could edit a file. */
export const Offer = z.object({
  id: z.uuid(),
  store: z.string(),
  sets: z.array(KeptSet),
  /** How many bytes a new set may have. With 0, this setup keeps none. */
  room: z.number(),
});
export type Offer = z.infer<typeof Offer>;

export const Report = z.object({ did: z.enum(["kept", "reused", "lost"]), set: KeptSet });
export type Report = z.infer<typeof Report>;

/** A set is there twice: as it was saved, which stays, and as a folder for the next setup to take. */
export function placesOf(store: string, name: string): { kept: string; ready: string } {
  return { kept: `${store}/${name}.kept`, ready: `${store}/${name}.ready` };
}
