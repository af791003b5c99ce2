import { logFault } from "../base/log.ts";
import { type Failure, Refusal } from "../base/refusal.ts";
import { explain, troubleOf } from "../base/trouble.ts";
import type { Request, Side } from "./channel.ts";
import { refusal } from "./refusals.ts";

/** An error's own message goes no further. One that may be Pond's fault is logged. */
export function failureOf(error: unknown): Failure {
  const known = error instanceof Refusal ? error : troubleOf(error);
  if (!known) logFault("a request", error);
  return (known ?? explain(error) ?? refusal("internal")).failure;
}

/** `signal` aborts if the caller gives up or goes before it has its reply. */
export type Handler = (request: Request, signal: AbortSignal) => unknown;

/** Turns what `handle` returns or throws into a reply. */
export function answerWith(handle: Handler): Side["answer"] {
  return (request, signal) =>
    Promise.try(handle, request, signal).then(
      (result) => ({ result: result ?? null }),
      (error) => ({ error: failureOf(error) }),
    );
}
