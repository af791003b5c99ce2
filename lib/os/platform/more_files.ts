/**
 * Raises the limit on open files as far as it goes. The `deno` command does that as it starts, but
 * a compiled executable does not, and launchd starts a job with room for 256.
 */
import { LIBC_PATH } from "./libc_path.ts";

const RLIMIT_NOFILE = Deno.build.os === "darwin" ? 8 : 7;
const MAX_FILES = 1n << 20n;

const { getrlimit, setrlimit } = Deno.dlopen(LIBC_PATH, {
  getrlimit: { parameters: ["i32", "buffer"], result: "i32" },
  setrlimit: { parameters: ["i32", "buffer"], result: "i32" },
}).symbols;

const limits = new BigUint64Array(2);
getrlimit(RLIMIT_NOFILE, limits);
const [soft, hard] = limits;
// macOS may refuse a number that its hard limit allows.
for (let wanted = hard < MAX_FILES ? hard : MAX_FILES; wanted > soft; wanted /= 2n) {
  if (setrlimit(RLIMIT_NOFILE, BigUint64Array.of(wanted, hard)) === 0) break;
}
