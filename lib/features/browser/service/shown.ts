import { visible } from "../../../base/text/visible.ts";
import { MAX_SHOWN_LENGTH } from "../limits.ts";

/** A page's text on one line, cut short, with nothing invisible in it. */
export function shown(text: string, max: number = MAX_SHOWN_LENGTH): string {
  const line = visible(text.slice(0, max + 1).replace(/\s+/g, " ").trim());
  return line.length > max ? `${line.slice(0, max).toWellFormed()}…` : line;
}
