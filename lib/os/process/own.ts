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

/** Prints a line. A reader that has gone, such as `head`, is no error. */
export function print(
  stream: { writeSync(bytes: Uint8Array): number },
  line: string | Uint8Array,
): void {
  let bytes = typeof line === "string" ? new TextEncoder().encode(`${line}\n`) : line;
  try {
    while (bytes.length > 0) bytes = bytes.subarray(stream.writeSync(bytes));
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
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
