/** The parts of a sheet that hold outside text. */
import type { Commits } from "../git/position.ts";
import type { Sheet } from "./sheets.ts";

const MAX_PATHS_LISTED = 200;

export type Fact = Sheet["facts"][number];

export const line = (label: string, text: string): Fact => ({ label, text, form: "line" });
export const block = (label: string, text: string): Fact => ({ label, text, form: "block" });

/** `png` is in base64. */
export function picture(png: string | undefined): Fact[] {
  return png ? [{ label: "On the screen", text: png, form: "image" }] : [];
}

export function list(label: string, items: string[], total = items.length): Fact[] {
  const shown = items.slice(0, MAX_PATHS_LISTED);
  if (total > shown.length) shown.push(`and ${total - shown.length} more`);
  return total === 0 ? [] : [block(label, shown.join("\n"))];
}

export function changedFiles(files: { path: string; diff: string }[]): Fact[] {
  return files.flatMap(({ path, diff }) => [
    line("File", path),
    { label: "Change", text: diff, form: "diff" },
  ]);
}

export function commitList({ commits, moreCommits }: Commits, label = "Commits"): Fact[] {
  const lines = commits.map(({ id, subject }) => `${id} ${subject}`);
  return list(label, lines, lines.length + moreCommits);
}
