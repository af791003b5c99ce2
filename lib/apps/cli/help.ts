import { COMMON_OPTIONS, type Subcommand } from "../../core/callers/subcommand.ts";
import { table } from "../../base/text/table.ts";

const indented = (rows: string[][]) =>
  table(rows.map(([first, ...rest]) => [`  ${first}`, ...rest]));

export function overview(subcommands: Record<string, Subcommand>): string {
  const rows = Object.entries(subcommands).map(([name, { summary }]) => [name, summary]);
  return [
    "Pond runs coding agents side by side, each in its own git worktree.",
    "Usage: pond            open the window\n       pond COMMAND    see `pond COMMAND --help`\n       pond --version",
    indented(rows),
    "Every command takes --json. An ID may be the start of one.\nExit codes: 0 done, 1 failed, 2 bad usage, 3 refused, 4 timed out.",
  ].join("\n\n");
}

export function helpFor(
  name: string,
  { usage, summary, details, options = {} }: Subcommand,
): string {
  const rows = Object.entries({ ...options, ...COMMON_OPTIONS })
    .map(([option, { value, about }]) => [value ? `${option} ${value}` : option, about]);
  return [
    `Usage: pond ${name} ${usage}`.trimEnd(),
    details ? `${summary}.\n${details}` : `${summary}.`,
    indented(rows),
  ].join("\n\n");
}
