import { closeSync, openSync } from "node:fs";
import { LIBC_PATH } from "./libc_path.ts";

const STDERR = 2;

const { dup2 } = Deno.dlopen(LIBC_PATH, {
  dup2: { parameters: ["i32", "i32"], result: "i32" },
}).symbols;

/**
 * Sends standard error to the log, since only there does the runtime say why it gives up, as on a
 * panic or with no memory left. What a library prints could quote a terminal, so that is dropped.
 */
export function logCrashesTo(path: string): void {
  try {
    const log = openSync(path, "a", 0o600);
    dup2(log, STDERR);
    closeSync(log);
  } catch {
    // A process that can keep no log still runs.
    return;
  }
  for (const name of ["error", "warn", "trace", "assert"] as const) console[name] = () => {};
}
