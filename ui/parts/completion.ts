/** Which suggestion the typed text means. */
import { fold } from "../../lib/base/text/matching.ts";
import type { IconName } from "../style/icons.ts";

export interface Suggestion {
  value: string;
  label: string;
  icon: IconName;
  detail?: string;
  /** Choosing it leads to more suggestions, as a folder does. */
  partial?: boolean;
}

const bare = (text: string) => text.trim().normalize().replace(/(.)\/+$/, "$1");

/** Those that the text names in full, by the closest way in which any is named. */
export function namedBy(typed: string, suggestions: Suggestion[]): Suggestion[] {
  // A folder with its slash has been chosen already, and asks for what is inside.
  const open = suggestions.filter(({ value, partial }) => !(partial && value === typed));
  const ways = [bare, (text: string) => fold(bare(text))].flatMap((form) => [
    ({ value }: Suggestion) => form(value) === form(typed),
    ({ label, partial }: Suggestion) => !partial && form(label) === form(typed),
  ]);
  return ways.map((way) => open.filter(way)).find(({ length }) => length > 0) ?? [];
}

/** The first whose value, or else whose label, starts with the text. */
export function begunBy(typed: string, suggestions: Suggestion[]): Suggestion | undefined {
  const begins = (text: string) => typed !== "" && fold(text).startsWith(fold(typed));
  return suggestions.find(({ value }) => begins(value)) ??
    suggestions.find(({ label }) => begins(label));
}
