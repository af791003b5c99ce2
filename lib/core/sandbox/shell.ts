/** Writes the small sh programs that stand between a command and its sandbox. */

/**
 * Shell text. The lines of `before` run first. `start` stands between `env -i` and the command, and
 * grants `$file` if that is set.
 */
export interface Entry {
  before: string[];
  start: string;
}

/** After `env`: a command that is missing or has "=" in its name then behaves as it does anywhere. */
export const THROUGH_SH = ["/bin/sh", "-c", 'exec "$@"', "sh"];

export function quote(...words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
}

export function writeScript(path: string, body: string): string {
  return writeWhole(path, `#!/bin/sh\n${body.trim()}\n`, 0o700);
}

/** A command that starts meanwhile reads all of the old file, or all of the new. */
export function writeWhole(path: string, content: string | Uint8Array, mode = 0o600): string {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  Deno.writeFileSync(`${path}.new`, bytes, { mode });
  Deno.renameSync(`${path}.new`, path);
  return path;
}
