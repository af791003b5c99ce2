import { logFault } from "../base/log.ts";
import { type Failure, Refusal } from "../base/refusal.ts";
import type { Request, Side } from "./channel.ts";
import { refusal } from "./refusals.ts";

/** A fault that is no `Refusal` is logged, and its message goes no further. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Refusal) return error.failure;
  logFault("a request", error);
  return refusal("internal").failure;
}

/** Turns what `handle` returns or throws into a reply. */
export function answerWith(handle: (request: Request) => unknown): Side["answer"] {
  return (request) =>
    Promise.try(handle, request).then(
      (result) => ({ result: result ?? null }),
      (error) => ({ error: failureOf(error) }),
    );
}
