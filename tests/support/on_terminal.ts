import { Buffer } from "node:buffer";
import { Pty } from "../../lib/core/terminal/pty.ts";

// deno-lint-ignore no-control-regex -- a line of progress, and what erases it
const ERASED = /[^\n]*\r\x1b\[K/g;

/** Runs a program with a terminal as all three streams. Returns its exit code and what it left shown. */
export async function onTerminal(file, args, { cwd, env, watch }) {
  const chunks = [];
  const reader = {
    data(bytes) {
      chunks.push(bytes.slice());
      watch?.(Buffer.concat(chunks).toString());
    },
    pause() {},
  };
  const { code } = await new Pty({ file, args, cwd, env }, { cols: 120, rows: 40 }, reader).exited;
  const shown = Buffer.concat(chunks).toString().replaceAll("\r\n", "\n");
  return { code, shown: shown.replace(ERASED, "") };
}
