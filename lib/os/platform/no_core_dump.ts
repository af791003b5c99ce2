/** Keeps a crash from putting this process's memory, with terminal output or the screen, on disk. */
import { LIBC_PATH } from "./libc_path.ts";

const RLIMIT_CORE = 4;
/** Too small for a file. Linux pipes a dump to a crash reporter under every other limit, even 0. */
const ONE_BYTE = 1n;

const { symbols } = Deno.dlopen(LIBC_PATH, {
  setrlimit: { parameters: ["i32", "buffer"], result: "i32" },
});

// The soft and the hard limit.
symbols.setrlimit(RLIMIT_CORE, BigUint64Array.of(ONE_BYTE, ONE_BYTE));
