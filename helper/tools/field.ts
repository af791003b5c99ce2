/** Reads back what went into a field. */
import type { Caret } from "../desktop/desktop.ts";
import type { Seen } from "../desktop/tree.ts";
import type { Call } from "./call.ts";
import { EFFECT_MS, soon } from "./effects.ts";

/** The field holds the text, holds something else, is as it was, or does not say. */
export type Outcome = "exact" | "altered" | "nothing" | "unread";

/** An app that is not a page has acted by the time it answers, unless an input method is in between. */
const NATIVE_MS = 500;

export const patienceFor = ({ state }: Seen): number => state.isWeb ? EFFECT_MS : NATIVE_MS;

/** A page keeps a space at the end of a line as one that does not break. */
export const plain = (text: string): string => text.replaceAll("\u00a0", " ");

export const markOf = (caret: Caret | null): string =>
  caret ? `${caret.at} ${caret.length} ${caret.selected}` : "";

/** Waits for `text` to stand before the caret, for as long as the field keeps changing. */
export async function readBack(
  call: Call,
  field: Seen,
  { text, start }: { text: string; start: Caret | null },
): Promise<Outcome> {
  if (!start) return "unread";
  let now: Caret | null = start;
  const isExact = () => markOf(now) !== markOf(start) && plain(now!.before).endsWith(plain(text));
  for (let isChanging = true; isChanging;) {
    const last = markOf(now);
    isChanging = await soon(call, async () => {
      now = await field.element.caret(text.length);
      return markOf(now) !== last;
    }, patienceFor(field));
    if (!now) return "unread";
    if (isExact()) return "exact";
  }
  return markOf(now) === markOf(start) ? "nothing" : "altered";
}

/** Through accessibility, at the caret. */
export async function insertInto(call: Call, field: Seen, text: string): Promise<Outcome> {
  const start = field.state.editable && !field.state.isWeb && await field.element.caret(0);
  return start && await field.element.insert(text)
    ? readBack(call, field, { text, start })
    : "nothing";
}
