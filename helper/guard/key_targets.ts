/** Reads, for the guard, what a key would reach. */
import { hasConsequence } from "../../lib/core/sheets/consequence/match.ts";
import type { Desktop, Element, ElementState, Window } from "../desktop/desktop.ts";
import { findAll, see, seeAll, type Seen, walk } from "../desktop/tree.ts";
import { type Chord, chordText, isNamed } from "../keys.ts";
import {
  fewInside,
  isPaste,
  isPressed,
  labelsOf,
  nearAncestors,
  type Reach,
  reachOf,
  secureMayHaveFocus,
} from "./labels.ts";

/** More than these are a toolbar, and a whole page. */
const MAX_FORM_BUTTONS = 3;
const MAX_FORM_PARTS = 300;
const MAX_CHOICES = 1000;
const ARROWS = ["up", "down", "left", "right", "home", "end", "pageup", "pagedown"];
/** With Control or Command, these edit text in every app. */
const EDITING = ["a", "c", "v", "x", "y", "z", "backspace", "delete", ...ARROWS];
/** Return in a box of several lines may send its text, but does not press one of these. */
const DESTROYS = /^(delete|remove|erase|discard)\b/i;

interface Place {
  desktop: Desktop;
  window: Window;
}

/** What can be read is checked even when the focus is not known. */
export async function reachOfKeys(chord: Chord, place: Place): Promise<Reach> {
  const { desktop, window } = place;
  const focus = await see(await desktop.focusedElement(window)) ?? undefined;
  const state = focus?.state;
  const found = await Promise.all(
    [byFocus, byReturn, byMnemonic, byShortcut, byChoice].map((by) => by(chord, place, focus)),
  );
  const used = found.flat();
  const labels = await labelsOf(used);
  // Outside a field, this key deletes whatever is selected: a file, a message, a row.
  const deletes = chord.key === "delete" || chordText(chord) === "meta+backspace";
  if (deletes && state && !state.editable) labels.push("Delete");
  const pastes = !state?.editable && labels.some(isPaste);
  const { target } = reachOf(focus ? [focus] : [], {
    labels,
    isUnknown: !focus || await isOpaque(focus),
    secure: state?.secure ??
      (!ARROWS.includes(chord.key) && (await desktop.find(window, "secure")).length > 0),
    pastesIntoSecure: pastes && await secureMayHaveFocus(desktop, window),
  });
  return { target, focus, shown: (used.at(-1) ?? focus)?.element };
}

type Source = (chord: Chord, place: Place, focus?: Seen) => Seen[] | Promise<Seen[]>;

/** Return in a field named "Send a message" sends it. Space there is only a space. */
const byFocus: Source = ({ key }, _, focus) =>
  focus && (key === "return" || (key === "space" && !focus.state.editable)) ? [focus] : [];

const byReturn: Source = async ({ key }, { desktop, window }, focus) => {
  const role = focus?.state.role ?? "";
  const takesIt = role.startsWith("menu") ||
    (role === "button" && desktop.conventions.buttonsTakeReturn);
  if (key !== "return" || takesIt) return [];
  const defaults = await seeAll(await desktop.find(window, "default"));
  const hasOwn = defaults.length > 0 && !focus?.state.isWeb;
  const beside = focus?.state.editable && !hasOwn ? await buttonsBeside(focus.element) : [];
  return [...beside, ...defaults]
    .filter(({ state }) => !(focus?.state.multiline && DESTROYS.test(state.name)));
};

/** A form or a message box has a few buttons by its field, and Return there presses one of them. */
async function buttonsBeside(field: Element): Promise<Seen[]> {
  for (const { element } of await nearAncestors(field)) {
    const parts = await fewInside(element, MAX_FORM_PARTS);
    const buttons = parts?.filter(({ state }) => state.role === "button" && state.showing) ?? [];
    if (!parts || buttons.length > 0) return buttons.length <= MAX_FORM_BUTTONS ? buttons : [];
  }
  return [];
}

/** A letter is a mnemonic with Alt, or where it cannot be text. Any letter of a label may be one. */
const byMnemonic: Source = async ({ modifiers, key }, { desktop, window }, focus) => {
  const role = focus?.state.role ?? "";
  const isMnemonic = (modifiers.includes("alt") && desktop.conventions.altIsMnemonic) ||
    (modifiers.every((held) => held === "shift") && (role.startsWith("menu") || role === "button"));
  if (isNamed(key) || !isMnemonic) return [];
  const menus = desktop.windows().filter(({ pid, isMenu }) => isMenu && pid === window.pid);
  const answers = (state: ElementState) =>
    isPressed(state) && state.name.toLowerCase().includes(key.toLowerCase());
  const trees = await Promise.all([window, ...menus].map((one) => desktop.tree(one)));
  return (await Promise.all(trees.map((tree) => tree ? findAll(tree, answers) : []))).flat();
};

/** A button, or an item of a menu that need not be open, says which keys stand for it. */
const byShortcut: Source = async (chord, { desktop, window }, focus) => {
  const { modifiers, key } = chord;
  const isCommand = modifiers.some((held) => held !== "shift") || /^f\d/.test(key);
  const isEditing = focus?.state.editable && EDITING.includes(key) && !modifiers.includes("alt");
  const root = isCommand && !isEditing && await desktop.tree(window);
  const found: Seen[] = [];
  if (!root) return found;
  await walk(root, async (element) => {
    const state = await element.read();
    if (!state) return false;
    const isGuarded = isPressed(state) && (hasConsequence(state.name) || isPaste(state.name));
    const keys = isGuarded ? await element.shortcuts() : [];
    if (keys.some((one) => chordText(one) === chordText(chord))) found.push({ element, state });
    const isContent = ["document", "table", "list"].includes(state.role);
    return state.role.startsWith("menu") || (state.showing && !isContent);
  });
  return found;
};

/** An arrow or a letter picks another of a closed list's choices, or of a group's radio buttons. */
const byChoice: Source = async ({ key }, _, focus) => {
  if (!focus || focus.state.editable || (isNamed(key) && !ARROWS.includes(key))) return [];
  if (focus.state.role === "combobox") return await fewInside(focus.element, MAX_CHOICES) ?? [];
  if (focus.state.role !== "radio" || !isNamed(key)) return [];
  for (const { element } of await nearAncestors(focus.element)) {
    const parts = await fewInside(element, MAX_FORM_PARTS) ?? [];
    const radios = parts.filter(({ state }) => state.role === "radio");
    if (radios.length > 1) return radios;
  }
  return [];
};

/** A surface that the app draws on by itself could hold any control, or a password field. */
async function isOpaque({ element, state }: Seen): Promise<boolean> {
  const { role, name, editable, focusable, isWeb } = state;
  if (editable) return false;
  if (role === "canvas") return true;
  if (role !== "document" && (role !== "group" || name)) return false;
  // Unlike a box that only lays out its children, one that takes the focus handles input itself.
  return (focusable && !isWeb) || (await element.children()).length === 0;
}
