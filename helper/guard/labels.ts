/** What controls are called, and how that becomes the guard's target. */
import { hasConsequence } from "../../lib/core/sheets/consequence/match.ts";
import type { Desktop, Element, ElementState, Window } from "../desktop/desktop.ts";
import { ancestors, findAll, see, seeAll, type Seen } from "../desktop/tree.ts";
import type { Target } from "./guard.ts";

const MAX_ANCESTORS = 4;
const MAX_LABEL_LENGTH = 300;
const MAX_LABELS_INSIDE = 20;
/** More than these are a whole form or page, and not one question. */
const MAX_QUESTION_PARTS = 60;

/** A click anywhere inside one of these uses it. */
const CONTROLS = new Set(["button", "link", "checkbox", "radio", "menuitem", "cell", "row"]);
/** One left click on these does just what their accessibility action does. */
const PRESSED = new Set(["button", "link", "checkbox", "radio", "menuitem"]);
const PASTE =
  /paste|einfügen|coller|pegar|colar|incolla|plakken|klistra|wklej|yapıştır|встави|ペースト|貼り付け|粘贴|貼上|붙여|لصق/i;
/** These say nothing themselves of what they agree to. */
const AGREES =
  /^(ok|okay|yes|continue|proceed|ja|weiter|oui|continuer|s[ií]|sì|sim|aceptar|continuar|tak|evet|tamam|да|так|ок|はい|是|确定|예|확인|نعم)(?!\p{L})/iu;

export interface Reach {
  target: Target;
  /** What to show the owner. */
  shown?: Element;
  /** For a key: what has the focus. */
  focus?: Seen;
}

export const isControl = ({ role }: ElementState): boolean => CONTROLS.has(role);
export const isPressed = ({ role }: ElementState): boolean => PRESSED.has(role);
export const isLabel = ({ role }: ElementState): boolean => role === "text" || role === "image";
export const isPaste = (label: string): boolean => PASTE.test(label);

/** `among` are all that the action may land on, and the last of them is the one that it is aimed at. */
export function reachOf(among: Seen[], facts: Partial<Omit<Target, "identity">> = {}): Reach {
  const { labels = [] } = facts;
  const aimed = among.at(-1)?.element;
  // A menu is made anew each time that it opens.
  const isInMenu = among.some(({ state }) => state.role === "menu" || state.role === "menuitem");
  return {
    shown: aimed,
    target: {
      identity: JSON.stringify([isInMenu ? "menu" : aimed?.key, labels.toSorted()]),
      labels,
      secure: among.some(({ state }) => state.secure),
      terminal: among.some(({ state }) => state.role === "terminal"),
      pastesIntoSecure: false,
      isUnknown: false,
      ...facts,
    },
  };
}

/** The nearest few, up to the window. */
export async function nearAncestors(element: Element): Promise<Seen[]> {
  const found: Seen[] = [];
  for await (const above of ancestors(element)) {
    const parent = await see(above);
    if (!parent || parent.state.role === "window") break;
    if (found.push(parent) === MAX_ANCESTORS) break;
  }
  return found;
}

/** Null if there are more than `limit`. */
export async function fewInside(root: Element, limit: number): Promise<Seen[] | null> {
  const found: Seen[] = [];
  for (let level = [root]; level.length > 0;) {
    level = (await Promise.all(level.map((one) => one.children()))).flat();
    if (found.length + level.length > limit) return null;
    found.push(...await seeAll(level));
  }
  return found;
}

export async function labelsOf(used: Seen[]): Promise<string[]> {
  const labels = await Promise.all(used.map(async ({ element, state }) => {
    if (state.role === "window" || state.role === "document") return [];
    // The children of a menu bar's item are its whole menu.
    const isWhole = (isPressed(state) && state.role !== "menuitem") ||
      (isControl(state) && !state.name);
    const inside = isWhole ? await findAll(element, isLabel) : [];
    const own = [state, ...inside.slice(0, MAX_LABELS_INSIDE).map(({ state }) => state)]
      .flatMap(({ name, description }) => [name, description]);
    const agrees = state.role === "button" && AGREES.test(state.name.trim());
    const asked = agrees ? (await questionOf(element)).filter(hasConsequence) : [];
    return [...own, ...asked.map((text) => `${state.name}: ${text}`)];
  }));
  return [...new Set(labels.flat().map((label) => label.trim().slice(0, MAX_LABEL_LENGTH)))]
    .filter(Boolean);
}

/** The nearest text around a button. None if it is the only button, as in a box that just tells. */
async function questionOf(button: Element): Promise<string[]> {
  for await (const above of ancestors(button)) {
    const [box, parts] = await Promise.all([above.read(), fewInside(above, MAX_QUESTION_PARTS)]);
    if (!box || !parts) break;
    const shown = parts.map(({ state }) => state).filter(({ showing }) => showing);
    const answers = shown.filter(isPressed).map(({ name }) => name);
    const text = shown.filter(({ role }) => role === "text").map(({ name }) => name)
      .filter((name) => name.trim() && !answers.some((answer) => answer.includes(name)));
    if (box.role === "window") text.push(box.name, box.description);
    if (text.length > 0) return answers.length > 1 ? text : [];
    if (box.role === "document") break;
  }
  return [];
}

/** A window in the background, or under a menu, does not say where its focus is. */
export async function secureMayHaveFocus(desktop: Desktop, window: Window): Promise<boolean> {
  const focus = await see(await desktop.focusedElement(window));
  if (focus?.state.editable) return focus.state.secure;
  for (const own of desktop.windows().filter(({ pid }) => pid === window.pid)) {
    if ((await desktop.find(own, "secure")).length > 0) return true;
  }
  return desktop.secureInput();
}
