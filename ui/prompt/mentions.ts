/** Completes `@file` in a prompt. */
import { fold } from "../../lib/base/text/matching.ts";
import type { Suggestion } from "../parts/completion.ts";

const MAX_SHOWN = 50;

/** What follows the @ of the word that ends at the caret. An address such as a@b is none. */
export function mentionAt(text: string, caret: number): string | undefined {
  return /(?:^|[\s(])@([^\s@"]*)$/.exec(text.slice(Math.max(caret - 500, 0), caret))?.[1];
}

/** The closest first: the path itself, its name, the start of either, then any part. */
export function filesLike(typed: string, files: string[]): Suggestion[] {
  const wanted = fold(typed);
  const ranks: string[][] = [[], [], [], []];
  for (const path of files) {
    const whole = fold(path);
    if (!whole.includes(wanted)) continue;
    const name = whole.slice(whole.lastIndexOf("/") + 1);
    const ways = [
      whole === wanted,
      name === wanted,
      [name, whole].some((it) => it.startsWith(wanted)),
    ];
    const rank = ranks[[...ways, true].indexOf(true)];
    if (rank.length < MAX_SHOWN) rank.push(path);
  }
  return ranks.flat().slice(0, MAX_SHOWN).map((path) => ({
    value: /^[\w./-]*\w$/.test(path) ? `@${path}` : `@"${path}"`,
    label: path.slice(path.lastIndexOf("/") + 1),
    detail: path.slice(0, path.lastIndexOf("/") + 1),
    icon: "file",
  }));
}
