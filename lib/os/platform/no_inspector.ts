/**
 * Keeps SIGUSR1 from opening Deno's inspector, which would let any process of the user run code
 * here. Every executable imports this first.
 */
import { LIBC_PATH } from "./libc_path.ts";

const SIGUSR1 = Deno.build.os === "darwin" ? 30 : 10;

const { symbols } = Deno.dlopen(LIBC_PATH, {
  signal: { parameters: ["i32", "pointer"], result: "pointer" },
  sigignore: { type: "pointer" },
});

// Deno installs its own handler late, and only once. A listener makes it do so now, so that the
// next line has the last word.
Deno.addSignalListener("SIGUSR1", () => {});
// Children would inherit SIG_IGN, so the signal is ignored only once one has come. A handler that
// stayed would let a stream of signals keep the main thread from doing anything else.
symbols.signal(SIGUSR1, symbols.sigignore);
