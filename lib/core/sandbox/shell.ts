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
  Deno.writeTextFileSync(path, `#!/bin/sh\n${body.trim()}\n`, { mode: 0o700 });
  return path;
}
