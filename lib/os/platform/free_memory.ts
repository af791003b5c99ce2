/** Import it while FFI is allowed. The function goes on working after that. */
import { LIBC_PATH } from "./libc_path.ts";

function open(): () => void {
  if (Deno.build.os === "darwin") {
    // Not yet run on macOS. With no zone and no goal, it releases all that it can.
    const { malloc_zone_pressure_relief } = Deno.dlopen(LIBC_PATH, {
      malloc_zone_pressure_relief: { parameters: ["pointer", "usize"], result: "usize" },
    }).symbols;
    return () => void malloc_zone_pressure_relief(null, 0n);
  }
  const { malloc_trim } = Deno.dlopen(LIBC_PATH, {
    malloc_trim: { parameters: ["usize"], result: "i32" },
  }).symbols;
  return () => void malloc_trim(0n);
}

/** Gives the system the pages that malloc holds free, as after loading code or dropping history. */
export const releaseFreeMemory: () => void = open();
