import type { IncomingMessage } from "node:http";
import { type Bytes, concat } from "../lib/protocol/wire/bytes.ts";
import { Refusal } from "../lib/protocol/wire/requests.ts";

/**
 * Returns a function that reads one request's body. It refuses a body as soon as that is known to be
 * longer than `limit`, or would take all the bodies still arriving past `budget`.
 */
export function bodyReader(budget: number) {
  let held = 0;
  return (request: IncomingMessage, limit: number): Promise<Bytes> => {
    // One buffer that doubles, since a chunk can be a single byte and cost far more to keep.
    let [body, length] = [new Uint8Array(), 0];
    const { promise, resolve, reject } = Promise.withResolvers<Bytes>();
    function refuse(code: "too-large" | "busy"): void {
      request.off("data", append).pause();
      reject(new Refusal(code));
    }
    function append(chunk: Uint8Array): void {
      if (length + chunk.length > limit) return refuse("too-large");
      if (length + chunk.length > body.length) {
        const more = Math.max(body.length, chunk.length);
        if (held + more > budget) return refuse("busy");
        held += more;
        body = concat(body, new Uint8Array(more));
      }
      body.set(chunk, length);
      length += chunk.length;
    }
    request.on("data", append);
    request.once("end", () => resolve(body.subarray(0, length)));
    request.once("close", () => request.readableEnded || reject(new Refusal("malformed")));
    if (Number(request.headers["content-length"]) > limit) refuse("too-large");
    return promise.finally(() => {
      held -= body.length;
      // The request outlives this for as long as a stream stays open.
      body = new Uint8Array();
    });
  };
}
