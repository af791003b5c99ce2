import { visible } from "./visible.ts";

const MAX_LENGTH = 300;

/** The line of a failed program's error output that names the cause, as a sentence to show. */
export function lastWords(errors: string): string | undefined {
  // deno-lint-ignore no-control-regex
  const lines = errors.replace(/\x1b\[[\d;]*m/g, "").split("\n").map((line) => line.trim());
  const line = lines.find((line) => /error|failed|cannot/i.test(line)) ?? lines.findLast(Boolean);
  return line && `The cause was "${visible(line.slice(0, MAX_LENGTH))}".`;
}
