import { type Bytes, concat, Reader, uint, WireError } from "./bytes.ts";
import { BUCKETS, MAX_ITEM_BYTES } from "./limits.ts";

const LENGTH_BYTES = 4;

/** Pads `body` so that, with `overhead` bytes around it, it fills the smallest bucket it can. */
export function pad(body: Bytes, overhead: number): Bytes {
  const bucket = bucketFor(body.length, overhead);
  if (!bucket) throw new WireError(`An item holds at most ${MAX_ITEM_BYTES} bytes.`);
  const zeros = new Uint8Array(bucket - overhead - LENGTH_BYTES - body.length);
  return concat(uint(body.length, LENGTH_BYTES), body, zeros);
}

/** Accepts only what `pad` gives: signatures do not cover the padding, so it has one form. */
export function unpad(padded: Bytes, overhead: number): Bytes {
  const reader = new Reader(padded);
  const body = reader.bytes(reader.uint(LENGTH_BYTES));
  if (
    bucketFor(body.length, overhead) !== padded.length + overhead || reader.rest().some(Boolean)
  ) {
    throw new WireError("The padding is wrong.");
  }
  return body;
}

export function checkBucket(item: Bytes): void {
  if (!BUCKETS.includes(item.length)) throw new WireError("The size is not one of the buckets.");
}

function bucketFor(bodyLength: number, overhead: number): number | undefined {
  return BUCKETS.find((bucket) => bucket >= overhead + LENGTH_BYTES + bodyLength);
}
