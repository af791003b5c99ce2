/** This process's own streams and permissions. */
import { chunksOf } from "../../base/async/transfer.ts";
import { refusal } from "../refusals.ts";

export function revoke(...names: Deno.PermissionName[]): void {
  for (const name of names) Deno.permissions.revokeSync({ name });
}

/** For a command that needs nothing more than its connection to the daemon. */
export function revokeAll(): void {
  revoke("net", "run", "write", "read", "env", "sys");
}

type Stream = { writeSync(bytes: Uint8Array): number };

const ERASE_LINE = "\r\x1b[K";
let isPassingShown = false;

/** Prints a line. A reader that has gone, such as `head`, is no error, and gives false. */
export function print(stream: Stream, line: string | Uint8Array): boolean {
  showPassing("");
  return writeAll(stream, typeof line === "string" ? `${line}\n` : line);
}

/** Shows a short line on the terminal until another takes its place, or anything is printed. */
export function showPassing(text: string): void {
  if (text || isPassingShown) writeAll(Deno.stderr, ERASE_LINE + text);
  isPassingShown = text !== "";
}

function writeAll(stream: Stream, content: string | Uint8Array): boolean {
  let bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  try {
    while (bytes.length > 0) bytes = bytes.subarray(stream.writeSync(bytes));
    return true;
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
    return false;
  }
}

/** All of standard input, as UTF-8. */
export async function readInput(maxBytes: number): Promise<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (chunk?: Uint8Array) => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw refusal("bad-argument", "The input is not UTF-8 text.");
    }
  };
  let [text, size] = ["", 0];
  for await (const chunk of chunksOf(Deno.stdin)) {
    size += chunk.length;
    if (size > maxBytes) throw refusal("bad-argument", `The input is over ${maxBytes} bytes.`);
    text += decode(chunk);
  }
  return text + decode();
}

export function realFolder(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    throw refusal("no-folder");
  }
}
