/**
 * Bounds the free memory that glibc keeps at the end of each thread's heap, where `malloc_trim` does
 * not reach. Left alone, it raises that bound to twice the largest block that was ever freed.
 */
import { LIBC_PATH } from "./libc_path.ts";

const M_TRIM_THRESHOLD = -1;
const M_MMAP_THRESHOLD = -3;
/** More than zlib needs for a block of history, so that each does not go to the system and back. */
const KEPT_BYTES = 512 * 1024;

if (Deno.build.os === "linux") {
  const { mallopt } = Deno.dlopen(LIBC_PATH, {
    mallopt: { parameters: ["i32", "i32"], result: "i32" },
  }).symbols;
  mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
  mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
}
