import type { Refusal } from "../../base/refusal.ts";
import { trouble } from "../../base/refusals.ts";
import { LIBC_PATH } from "./libc_path.ts";

const name = Deno.build.os === "darwin" ? "__error" : "__errno_location";
const { locate } = Deno.dlopen(LIBC_PATH, {
  locate: { name, parameters: [], result: "pointer" },
}).symbols;

/** This thread's, as `errno[0]`. A view, because a call after a failure could change the number. */
export const errno: Int32Array = new Int32Array(
  Deno.UnsafePointerView.getArrayBuffer(locate()!, 4),
);

export const EAGAIN = Deno.build.os === "darwin" ? 35 : 11;
const ENOMEM = 12;

/** For native code that has just failed to start a process, and does not say why. */
export function whyNoFork(): Refusal | null {
  if (errno[0] === EAGAIN) return trouble("no-processes");
  return errno[0] === ENOMEM ? trouble("no-memory") : null;
}
