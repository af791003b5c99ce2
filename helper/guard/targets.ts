/** Reads, for the guard, what the pointer or a new value would reach. */
import type { Desktop, Window } from "../desktop/desktop.ts";
import type { Seen } from "../desktop/tree.ts";
import {
  fewInside,
  isControl,
  isLabel,
  isPaste,
  labelsOf,
  nearAncestors,
  type Reach,
  reachOf,
  secureMayHaveFocus,
} from "./labels.ts";

/** A box with no more than this in it may be a button that does not say so. */
const MAX_PARTS = 8;
/** Their names say nothing of what is at one point in them. */
const SURFACES = ["window", "document", "canvas"];
/** These are known for what they are, even with no name. */
const WIDGETS = [
  "tab",
  "slider",
  "scrollbar",
  "combobox",
  "textfield",
  "menu",
  "menubar",
  "header",
];

/** For a click on `hits`, of which the last is the innermost. */
export async function reachOfClick(
  hits: Seen[],
  { desktop, window }: { desktop: Desktop; window: Window },
): Promise<Reach> {
  const innermost = hits.at(-1);
  if (!innermost) return reachOf([], { isUnknown: true });
  // The hits under a point already run from the window down.
  const around = hits.length > 1 ? hits : [...await nearAncestors(innermost.element), innermost];
  const isInControl = around.some(({ state }) => isControl(state) || state.editable);
  const used = around.filter((seen) =>
    seen === innermost || isControl(seen.state) || isLabel(seen.state)
  );
  const nearby = isInControl ? [] : await textAround(innermost);
  const labels = await labelsOf([...used, ...nearby].filter(({ state }) => !state.editable));
  // Chromium leaves a canvas out altogether, so what looks like empty space may not be.
  const isNamed = innermost.state.name !== "" && !SURFACES.includes(innermost.state.role);
  const isUnknown = !isInControl && !isNamed &&
    !around.some(({ state }) => WIDGETS.includes(state.role));
  const pastesIntoSecure = labels.some(isPaste) && await secureMayHaveFocus(desktop, window);
  return reachOf(hits, { labels, isUnknown, pastesIntoSecure });
}

/** A script can make any box a button, so a click on its icon or padding counts as one on its text. */
async function textAround(hit: Seen): Promise<Seen[]> {
  let text: Seen[] = [];
  for (const { element, state } of [hit, ...await nearAncestors(hit.element)]) {
    const parts = state.role === "document" ? null : await fewInside(element, MAX_PARTS);
    if (!parts || parts.some(({ state }) => isControl(state) || state.editable)) break;
    text = [{ element, state }, ...parts].filter(({ state }) => isLabel(state) && state.name);
  }
  return text;
}

export function reachOfDrag({ target: a }: Reach, { target: b, shown }: Reach): Reach {
  return {
    shown,
    target: {
      identity: a.identity + b.identity,
      labels: [...b.labels, ...a.labels],
      secure: a.secure || b.secure,
      terminal: a.terminal || b.terminal,
      pastesIntoSecure: a.pastesIntoSecure || b.pastesIntoSecure,
      isUnknown: a.isUnknown || b.isUnknown,
    },
  };
}

/** Text in a field sets nothing off. The value of any other control may, as in "Slide to pay". */
export async function reachOfValue(control: Seen): Promise<Reach> {
  return reachOf([control], { labels: control.state.editable ? [] : await labelsOf([control]) });
}
