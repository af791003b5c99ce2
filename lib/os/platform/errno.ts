import { LIBC_PATH } from "./libc_path.ts";

const name = Deno.build.os === "darwin" ? "__error" : "__errno_location";
const { locate } = Deno.dlopen(LIBC_PATH, {
  locate: { name, parameters: [], result: "pointer" },
}).symbols;

/** This thread's, as `errno[0]`. A view, because a call after a failure could change the number. */
export const errno: Int32Array = new Int32Array(
  Deno.UnsafePointerView.getArrayBuffer(locate()!, 4),
);
