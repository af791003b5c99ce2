/** What a process started with, on macOS. Not yet run there. Numbers are from sys/sysctl.h. */
import { LIBC_PATH } from "./libc_path.ts";

const CTL_KERN = 1;
const KERN_PROCARGS2 = 49;
const ARG_MAX = 1024 * 1024;

/** Both are empty if they cannot be read. */
interface StartStrings {
  arguments: string[];
  /** The kernel leaves it out for a restricted program, as Apple's own can be. */
  environment: string[];
}

export function openStartStrings(): (pid: number) => StartStrings {
  const { sysctl } = Deno.dlopen(LIBC_PATH, {
    sysctl: {
      parameters: ["buffer", "u32", "buffer", "buffer", "pointer", "usize"],
      result: "i32",
    },
  }).symbols;
  const bytes = new Uint8Array(ARG_MAX);
  return (pid) => {
    const size = BigUint64Array.of(BigInt(ARG_MAX));
    const name = Int32Array.of(CTL_KERN, KERN_PROCARGS2, pid);
    if (sysctl(name, name.length, bytes, size, null, 0n) !== 0) {
      return { arguments: [], environment: [] };
    }
    // The argument count, the executable's path, padding, the arguments, then the environment.
    const count = new DataView(bytes.buffer).getInt32(0, true);
    const strings = new TextDecoder().decode(bytes.subarray(4, Number(size[0])))
      .replace(/^[^\0]*\0+/, "").split("\0");
    return {
      arguments: strings.slice(0, count),
      environment: strings.slice(count).filter(Boolean),
    };
  };
}
