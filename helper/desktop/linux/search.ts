import type { Sought, Window } from "../desktop.ts";
import { seeAll, type Seen, walk } from "../tree.ts";
import { isBrowser, PASSWORD_TEXT, ROLE_NUMBERS, roleOf, type State } from "./atspi.ts";
import type { AtspiElement } from "./element.ts";
import type { Trees } from "./trees.ts";
import type { Windows } from "./windows.ts";

const MAX_REMEMBERED = 1000;

interface Rule {
  state: State;
  roles?: number[];
  /** The roles that never hold one. */
  skips?: string[];
}

/** These have most of a window's objects. */
const CROWDED = ["table", "menubar", "menu", "menuitem", "button", "combobox"];

const RULES: Record<Sought, Rule> = {
  default: { state: "isDefault", skips: CROWDED },
  secure: { state: "showing", roles: [PASSWORD_TEXT] },
  terminal: { state: "showing", roles: ROLE_NUMBERS.terminal, skips: CROWDED },
};

/** Looks through a window's tree. */
export class Search {
  #lastField = new Map<number, AtspiElement>();

  constructor(private trees: Trees, private windows: Windows) {}

  async find(window: Window, sought: Sought): Promise<AtspiElement[]> {
    return matching(await this.trees.of(window), RULES[sought]);
  }

  /** An open menu takes the keys, though the focus may stay where it was. */
  async focused(window: Window): Promise<AtspiElement | null> {
    const menu = this.windows.list().find(({ isMenu, pid }) => isMenu && pid === window.pid);
    if (menu) {
      const root = await this.trees.of(menu);
      const inMenu = root && await chosenIn(root);
      if (inMenu || !root) return inMenu;
    }
    const last = this.#lastField.get(window.id);
    if ((await last?.states())?.("focused")) return last!;
    const focus = likeliest(await seeAll(await matching(await this.trees.of(window), FOCUSED)));
    if (this.#lastField.size > MAX_REMEMBERED) this.#lastField.clear();
    if (focus?.state.editable) this.#lastField.set(window.id, focus.element as AtspiElement);
    else this.#lastField.delete(window.id);
    return focus?.element as AtspiElement ?? null;
  }
}

const FOCUSED: Rule = { state: "focused" };

/** Null for a popup that only suggests text for a field, and has nothing chosen. */
async function chosenIn(root: AtspiElement): Promise<AtspiElement | null> {
  const rules: Rule[] = [FOCUSED, { state: "selected", roles: ROLE_NUMBERS.menuitem }];
  for (const rule of rules) {
    const chosen = likeliest(await seeAll(await matching(root, rule)));
    if (chosen) return chosen.element as AtspiElement;
  }
  const [menu] = await root.role() === "menu"
    ? [root]
    : await matching(root, { state: "showing", roles: ROLE_NUMBERS.menu });
  return menu ?? null;
}

/** Qt also calls its current tab and cell focused, and a web view has the focus with the field in it. */
function likeliest(focused: Seen[]): Seen | undefined {
  return focused.find(({ state }) => state.secure) ??
    focused.findLast(({ state }) => state.editable) ??
    focused.findLast(({ state }) => !["tab", "cell", "row"].includes(state.role)) ?? focused.at(-1);
}

/** The deeper ones last. */
async function matching(
  root: AtspiElement | null,
  { state, roles, skips }: Rule,
): Promise<AtspiElement[]> {
  if (!root) return [];
  // A field keeps the focus when the page is scrolled away from it.
  if (isBrowser(root.frame.toolkit)) return root.matches([state], roles);
  const found: AtspiElement[] = [];
  await walk(root, async (element) => {
    const [has, role] = await Promise.all([
      element.states(),
      (roles ?? skips) && element.remote.call<number>("Accessible.GetRole"),
    ]);
    if (has?.(state) && (roles?.includes(role!) ?? true)) found.push(element);
    return Boolean(has?.("showing")) && !skips?.includes(roleOf(role));
  });
  return found;
}
