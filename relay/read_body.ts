import type { IncomingMessage } from "node:http";
import { type Bytes, concat } from "../lib/wire/bytes.ts";
import { Refusal } from "../lib/wire/requests.ts";

/** Refuses a body as soon as it is known to be longer than `limit`. */
export function readBody(request: IncomingMessage, limit: number): Promise<Bytes> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers["content-length"]) > limit) return reject(new Refusal("too-large"));
    // One buffer that doubles, since a chunk can be a single byte and cost far more to keep.
    let [body, length] = [new Uint8Array(), 0];
    request.on("data", (chunk: Uint8Array) => {
      if (length + chunk.length > limit) {
        request.pause();
        return reject(new Refusal("too-large"));
      }
      if (length + chunk.length > body.length) {
        body = concat(body, new Uint8Array(Math.max(body.length, chunk.length)));
      }
      body.set(chunk, length);
      length += chunk.length;
    });
    request.once("end", () => resolve(body.subarray(0, length)));
    request.once("close", () => request.readableEnded || reject(new Refusal("malformed")));
  });
}
