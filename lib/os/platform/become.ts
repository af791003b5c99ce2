/**
 * Replaces this process with a shell script, which needs a hundredth of Deno's memory. The pid and
 * its start time stay, so it is the same caller. Import it while FFI is allowed.
 * Not yet run on macOS.
 */
import { cString } from "./c_string.ts";
import { LIBC_PATH } from "./libc_path.ts";

const F_GETFL = 3;
const O_NONBLOCK = Deno.build.os === "darwin" ? 4 : 0o4000;
const POLLIN = 1;
const STDERR = 2;
const SHELL = "/bin/sh";

const libc = Deno.dlopen(LIBC_PATH, {
  execv: { parameters: ["buffer", "buffer"], result: "i32" },
  dup2: { parameters: ["i32", "i32"], result: "i32" },
  fcntl: { parameters: ["i32", "i32"], result: "i32" },
  poll: { parameters: ["buffer", "u32", "i32"], result: "i32" },
}).symbols;

/** Whether standard input and output wait when they must, as a shell's tools expect. */
export function streamsBlock(): boolean {
  return [0, 1].every((fd) => (libc.fcntl(fd, F_GETFL) & O_NONBLOCK) === 0);
}

/** Holds up the whole process. False only if `fd` had nothing to read for that long. */
export function waitToRead(fd: number, ms: number): boolean {
  return libc.poll(Int32Array.of(fd, POLLIN), 1, ms) !== 0;
}

/**
 * Returns a function that becomes the script, and returns only if it could not. It needs no FFI
 * permission. `args` start at `$0`. A descriptor `passed` takes the place of standard error: a
 * shell can name only the first ten, and Deno's threads are using the others.
 */
export function prepareScript(script: string, args: string[]): (passed?: number) => void {
  const words = [SHELL, "-c", script, ...args].map(cString);
  const addresses = words.map((word) => Deno.UnsafePointer.value(Deno.UnsafePointer.of(word)));
  const list = BigUint64Array.of(...addresses, 0n);
  return (passed) => {
    if (passed === undefined || libc.dup2(passed, STDERR) >= 0) libc.execv(words[0], list);
  };
}
