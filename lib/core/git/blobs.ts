import { createHash } from "node:crypto";
import { type Failure, Refusal } from "../../base/refusal.ts";
import type { Git } from "./git.ts";

/** Git's name for a blob, in the hash whose hex form has that length. */
export function blobId(bytes: Uint8Array, length: number): string {
  return createHash(length === 40 ? "sha1" : "sha256").update(`blob ${bytes.length}\0`)
    .update(bytes).digest("hex");
}

/** The blobs' exact bytes, through no filter. `missing` is the refusal if one is not there. */
export async function readBlobs(git: Git, ids: string[], missing: Failure): Promise<Uint8Array[]> {
  const output = await git.bytes(["cat-file", "--batch"], { input: `${ids.join("\n")}\n` });
  let at = 0;
  return ids.map(() => {
    const start = output.indexOf("\n", at) + 1;
    const size = output.toString("latin1", at, start).match(/ blob (\d+)\n$/)?.[1];
    if (size === undefined) throw new Refusal(missing);
    at = start + Number(size) + 1;
    return output.subarray(start, at - 1);
  });
}
