import { readFileSync } from "node:fs";
import { troubleIn } from "../../base/trouble.ts";

const MAX_LINES = 60;
const MAX_LINE_LENGTH = 2000;

/** Each kind of line that may be shown, and the parts of it that are. None holds a folder. */
const KINDS = [
  /^(\d{4}-\d\d-\d\dT[\d:.]{12}Z) (\w{1,40}(?: [\w-]{1,40})? during [a-zA-Z' .-]{1,60})$/,
  /^(\s+at(?: [\w$.#<> ]{1,80})?) \(?\S.*\/([\w-]{1,40}\.[jt]s:\d+:\d+)\)?$/,
  /(panicked at) .*\/(\w{1,40}\.rs:\d+)/,
  /\b(lib[\w.+-]{1,60}\.so[.\d]*): (cannot open shared object file)/,
  /(Bootstrap failed: \d+)/,
  /("LastExitStatus" = \d+)/,
];

/** The end of a log, without anything that could name the user or their work. */
export function recentFaults(path: string): string[] {
  try {
    return publicLines(readFileSync(path, "utf8"));
  } catch {
    return [];
  }
}

export function publicLines(log: string): string[] {
  const lines = log.split("\n").filter((line) => line.trim()).slice(-MAX_LINES).map((whole) => {
    const line = whole.slice(0, MAX_LINE_LENGTH);
    const parts = KINDS.map((kind) => kind.exec(line)).find(Boolean)?.slice(1);
    return parts?.join(" ") ?? troubleIn(line)?.failure.code ?? "  (left out)";
  });
  return lines.filter((line, index) => line !== lines[index - 1]);
}
