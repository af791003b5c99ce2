import { refusal } from "../../lib/features/computer/refusals.ts";
import type { Element, ElementState } from "./desktop.ts";

/** No search reads more elements than this. */
export const MAX_ELEMENTS = 5000;
export const MAX_DEPTH = 100;

export interface Seen {
  element: Element;
  state: ElementState;
}

/** Null for no element, or one that is gone. */
export async function see(element: Element | null): Promise<Seen | null> {
  const state = await element?.read();
  return state ? { element: element!, state } : null;
}

export async function seeAll(elements: Element[]): Promise<Seen[]> {
  return (await Promise.all(elements.map(see))).filter((seen) => seen !== null);
}

/**
 * Visits the descendants of `root` level by level. `visit` says whether to go inside one. A tree
 * that is too large is refused, since what was not read may matter.
 */
export async function walk<Node extends { children(): Promise<Node[]> }>(
  root: Node,
  visit: (node: Node) => Promise<boolean>,
): Promise<void> {
  let count = 0;
  for (let level = [root]; level.length > 0;) {
    const children = (await Promise.all(level.map((node) => node.children()))).flat();
    count += children.length;
    if (count > MAX_ELEMENTS) throw refusal("computer-too-large");
    const enter = await Promise.all(children.map(visit));
    level = children.filter((_, index) => enter[index]);
  }
}

/** The showing descendants that pass `test`, in an order that depends only on the elements. */
export async function findAll(
  root: Element,
  test: (state: ElementState) => boolean,
): Promise<Seen[]> {
  const found: Seen[] = [];
  await walk(root, async (element) => {
    const state = await element.read();
    if (state?.showing && test(state)) found.push({ element, state });
    return state?.showing ?? false;
  });
  return found.sort((a, b) => a.element.key.localeCompare(b.element.key));
}

/** From the parent up. */
export async function* ancestors(element: Element): AsyncGenerator<Element> {
  let one = await element.parent();
  for (let depth = 0; one && depth < MAX_DEPTH; depth++, one = await one.parent()) yield one;
}

export async function isInside(element: Element, root: Element): Promise<boolean> {
  for await (const { key } of ancestors(element)) if (key === root.key) return true;
  return false;
}
