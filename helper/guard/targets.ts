/** Reads, for the guard, what an action would reach. */
import { hasConsequence } from "../../lib/core/sheets/consequence/match.ts";
import type { Desktop, Element, ElementState, Window } from "../desktop/desktop.ts";
import { type Chord, isNamed } from "../keys.ts";
import { findAll, see, type Seen } from "../desktop/tree.ts";
import type { Target } from "./guard.ts";

const MAX_ANCESTORS = 4;
const MAX_LABEL_LENGTH = 300;
const MAX_LABELS_INSIDE = 20;
/** More than this is a toolbar. */
const MAX_FORM_BUTTONS = 3;

/** A click anywhere inside one of these uses it. */
const CONTROLS = new Set(["button", "link", "checkbox", "radio", "menuitem", "cell", "row"]);
/** One left click on these does just what their accessibility action does. */
const PRESSED = new Set(["button", "link", "checkbox", "radio", "menuitem"]);
const PASTE =
  /paste|einfügen|coller|pegar|colar|incolla|plakken|klistra|wklej|yapıştır|встави|ペースト|貼り付け|粘贴|貼上|붙여|لصق/i;

export interface Reach {
  target: Target;
  /** What to show the owner. */
  shown: Element;
  /** For a key: the editable element that has the focus. */
  field?: Element;
}

export const isPressed = ({ role }: ElementState): boolean => PRESSED.has(role);

/** For a click on `hits`, of which the last is the innermost. Null if they say nothing. */
export async function reachOfClick(
  hits: Seen[],
  { desktop, window }: { desktop: Desktop; window: Window },
): Promise<Reach | null> {
  const innermost = hits.at(-1);
  if (!innermost) return null;
  const isInControl = hits.some(({ state }) => CONTROLS.has(state.role));
  if (!isInControl && await isOpaque(innermost)) return null;
  // The hits under a point already run from the window down.
  const isChain = hits.some(({ state }) => state.role === "window");
  const used = [...hits, ...isChain ? [] : await ancestorsOf(innermost.element)]
    .filter((seen) => seen === innermost || CONTROLS.has(seen.state.role));
  const labels = await labelsOfAll(used.filter(({ state }) => !state.editable));
  const pastes = labels.some((label) => PASTE.test(label));
  return reach(innermost, {
    among: hits,
    labels,
    pastesIntoSecure: pastes && await secureMayHaveFocus(desktop, window),
  });
}

/** Null if an end says nothing, unless the other is one that acting blind must not cover. */
export function reachOfDrag(lifted: Reach | null, dropped: Reach | null): Reach | null {
  if (lifted && dropped) return joined(lifted, dropped);
  const known = lifted ?? dropped;
  if (!known) return null;
  const { secure, terminal, pastesIntoSecure, labels } = known.target;
  return secure || terminal || pastesIntoSecure || labels.some(hasConsequence) ? known : null;
}

export function reachOfWrite(field: Seen): Reach {
  return reach(field, { among: [field], labels: [], pastesIntoSecure: false });
}

/** Text in a field sets nothing off. The value of any other control may, as in "Slide to pay". */
export async function reachOfValue(control: Seen): Promise<Reach> {
  const labels = control.state.editable ? [] : await labelsOfAll([control]);
  return reach(control, { among: [control], labels, pastesIntoSecure: false });
}

/** For a key pressed in the window. Null if the focus is not known. */
export async function reachOfKeys(
  { modifiers, key }: Chord,
  { desktop, window }: { desktop: Desktop; window: Window },
): Promise<Reach | null> {
  const focus = await see(await desktop.focusedElement(window));
  if (!focus || await isOpaque(focus)) return null;
  const { editable, role } = focus.state;
  const { altIsMnemonic, buttonsTakeReturn } = desktop.conventions;
  const search = async (windows: Window[], test: (state: ElementState) => boolean) => {
    const trees = await Promise.all(windows.map((one) => desktop.tree(one)));
    return (await Promise.all(trees.map((tree) => tree ? findAll(tree, test) : []))).flat();
  };
  const used: Seen[] = [];
  // Return in a field named "Send a message" sends it. Space there is only a space.
  if (key === "return" || (key === "space" && !editable)) used.push(focus);
  if (
    key === "return" && !role.startsWith("menu") && !(role === "button" && buttonsTakeReturn)
  ) {
    const defaults = await search([window], ({ isDefault }) => isDefault);
    used.push(...defaults.length === 0 && editable ? await buttonsBeside(focus.element) : defaults);
  }
  // A letter is a mnemonic with Alt, or where it cannot be text. Any letter of a label may be one.
  const isMnemonic = (modifiers.includes("alt") && altIsMnemonic) ||
    (modifiers.every((held) => held === "shift") && (role.startsWith("menu") || role === "button"));
  if (!isNamed(key) && isMnemonic) {
    const popups = desktop.windows().filter(({ pid, isPopup }) => isPopup && pid === window.pid);
    const answers = (state: ElementState) =>
      isPressed(state) && state.name.toLowerCase().includes(key.toLowerCase());
    used.push(...await search([window, ...popups], answers));
  }
  const labels = await labelsOfAll(used);
  const pastes = role.startsWith("menu") && labels.some((label) => PASTE.test(label));
  const pastesIntoSecure = pastes && await secureMayHaveFocus(desktop, window);
  const { target } = reach(focus, { among: [focus], labels, pastesIntoSecure });
  return {
    target,
    shown: (used.at(-1) ?? focus).element,
    field: editable ? focus.element : undefined,
  };
}

/** A surface that the app draws on by itself could hold any control, or a password field. */
async function isOpaque({ element, state: { role, name, editable } }: Seen): Promise<boolean> {
  return ["group", "canvas", "document"].includes(role) && !name && !editable &&
    (await element.children()).length === 0;
}

/** A form or a message box has a few buttons by its field, and Return there presses one of them. */
async function buttonsBeside(field: Element): Promise<Seen[]> {
  for (const { element } of await ancestorsOf(field)) {
    const buttons = await findAll(element, ({ role }) => role === "button");
    if (buttons.length > 0) return buttons.length <= MAX_FORM_BUTTONS ? buttons : [];
  }
  return [];
}

function reach(
  { element }: Seen,
  { among, labels, pastesIntoSecure }:
    & { among: Seen[] }
    & Pick<Target, "labels" | "pastesIntoSecure">,
): Reach {
  return {
    shown: element,
    target: {
      identity: JSON.stringify([element.key, labels.toSorted()]),
      labels,
      secure: among.some(({ state }) => state.secure),
      terminal: among.some(({ state }) => state.role === "terminal"),
      pastesIntoSecure,
    },
  };
}

function joined({ target: a }: Reach, { target: b, shown }: Reach): Reach {
  return {
    shown,
    target: {
      identity: a.identity + b.identity,
      labels: [...b.labels, ...a.labels],
      secure: a.secure || b.secure,
      terminal: a.terminal || b.terminal,
      pastesIntoSecure: a.pastesIntoSecure || b.pastesIntoSecure,
    },
  };
}

async function ancestorsOf(element: Element): Promise<Seen[]> {
  const found: Seen[] = [];
  for (let depth = 0; depth < MAX_ANCESTORS; depth++) {
    const parent = await see(await element.parent());
    if (!parent || parent.state.role === "window") break;
    found.push(parent);
    element = parent.element;
  }
  return found;
}

async function labelsOfAll(used: Seen[]): Promise<string[]> {
  const labels = await Promise.all(used.map(async ({ element, state }) => {
    if (state.role === "window") return [];
    const isLabel = ({ role }: ElementState) => role === "text" || role === "image";
    const inside = PRESSED.has(state.role) || (CONTROLS.has(state.role) && !state.name)
      ? await findAll(element, isLabel)
      : [];
    return [state, ...inside.slice(0, MAX_LABELS_INSIDE).map(({ state }) => state)]
      .flatMap(({ name, description }) => [name, description]);
  }));
  return [...new Set(labels.flat().map((label) => label.trim().slice(0, MAX_LABEL_LENGTH)))]
    .filter(Boolean);
}

/** A window in the background, or under a menu, does not say where its focus is. */
async function secureMayHaveFocus(desktop: Desktop, window: Window): Promise<boolean> {
  const focus = await see(await desktop.focusedElement(window));
  if (focus?.state.editable) return focus.state.secure;
  for (const own of desktop.windows().filter(({ pid }) => pid === window.pid)) {
    const tree = await desktop.tree(own);
    if (tree && (await findAll(tree, ({ secure }) => secure)).length > 0) return true;
  }
  return desktop.secureInput();
}
