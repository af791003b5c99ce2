import { Buffer } from "node:buffer";
import { Pty } from "../../lib/core/terminal/pty.ts";

/** Runs a program with a terminal as all three streams. Returns its exit code and all it showed. */
export async function onTerminal(file, args, { cwd, env }) {
  const chunks = [];
  const reader = { data: (bytes) => chunks.push(bytes.slice()), pause() {} };
  const { code } = await new Pty({ file, args, cwd, env }, { cols: 120, rows: 40 }, reader).exited;
  return { code, shown: Buffer.concat(chunks).toString().replaceAll("\r\n", "\n") };
}
