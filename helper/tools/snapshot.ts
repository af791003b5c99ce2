import { refusal } from "../../lib/features/computer/refusals.ts";
import type { Element, ElementState } from "../desktop/desktop.ts";
import { MAX_ELEMENTS, seeAll } from "../desktop/tree.ts";
import { admit, type Tool, windowById } from "./call.ts";
import { menusOf } from "./effects.ts";

const MAX_LINES = 600;
const MAX_NAME_LENGTH = 200;
const MAX_VALUE_LENGTH = 2000;
const MAX_DEPTH = 80;
const FLAGS = ["focused", "checked", "selected", "secure"] as const;

interface Node {
  element: Element;
  state: ElementState;
  value: string;
  children: Node[];
}

export const snapshot: Tool<"snapshot"> = async (call, args) => {
  const window = windowById(call, args.window);
  admit(call, window);
  const { desktop } = call.computer;
  const root = await desktop.tree(window);
  if (!root) throw refusal("computer-no-tree");
  let budget = MAX_ELEMENTS;
  let isCut = false;
  const met = new Set<string>();

  /** A closed menu's items are listed too, if they can be pressed without opening it. */
  async function read(parent: Element, depth: number, inMenu: boolean): Promise<Node[]> {
    call.signal.throwIfAborted();
    const all = (await parent.children({ withSheets: true })).filter(({ key }) =>
      !met.has(key) && met.add(key)
    );
    const elements = all.slice(0, depth < MAX_DEPTH ? budget : 0);
    budget -= elements.length;
    isCut ||= elements.length < all.length;
    const shown = (await seeAll(elements)).filter(({ state }) =>
      state.showing || (inMenu && state.pressable)
    );
    return Promise.all(shown.map(async ({ element, state }) => {
      const isHidden = state.secure || state.role === "terminal";
      const hasValue = state.editable || ["textfield", "slider", "combobox"].includes(state.role);
      const [value, children] = await Promise.all([
        hasValue && !isHidden ? element.value() : "",
        isHidden ? [] : read(element, depth + 1, inMenu || state.role === "menu"),
      ]);
      return { element, state, value, children };
    }));
  }

  const lines: string[] = [];
  function write({ element, state, value, children }: Node, indent: string, above: string): void {
    const name = state.name || state.description;
    const isLabel = !state.editable && (state.role === "text" || state.role === "image");
    const isNoise = isLabel
      ? !name || name === above
      : !name && (state.role === "group" || (!state.enabled && !value));
    if (!isNoise && lines.length === MAX_LINES) isCut = true;
    else if (!isNoise) {
      const words = [
        call.session.referenceFor(element, window),
        state.role,
        name && quoted(name, MAX_NAME_LENGTH),
        value && `= ${quoted(value, MAX_VALUE_LENGTH)}`,
        ...FLAGS.filter((flag) => state[flag]),
        !state.enabled && "disabled",
      ];
      lines.push(indent + words.filter(Boolean).join(" "));
    }
    for (const child of children) write(child, isNoise ? indent : `${indent} `, name || above);
  }

  const nodes = await read(root, 0, false);
  for (const popup of window.isPopup ? [] : menusOf(desktop, window).reverse()) {
    const menu = await desktop.tree(popup);
    // One that is not part of the window's tree goes first, so that a long page does not push it out.
    if (menu) nodes.unshift(...await read(menu, 0, true));
  }
  call.signal.throwIfAborted();
  for (const node of nodes) write(node, "", "");
  if (isCut) lines.push("(There is more. Scroll, or use a screenshot.)");
  return { text: lines.join("\n") || "(The window shows no controls. Use a screenshot.)" };
};

function quoted(text: string, limit: number): string {
  return JSON.stringify(text.length > limit ? `${text.slice(0, limit)}…` : text);
}
