/** What lies under a point. No toolkit's own answer is complete, so it is only one of the sources. */
import { contains, grown, type Point } from "../../geometry.ts";
import { ancestors, MAX_DEPTH, walk } from "../tree.ts";
import { isBrowser, PASSWORD_TEXT, ROLE_NUMBERS } from "./atspi.ts";
import type { AtspiElement } from "./element.ts";

/** What the guard must not miss in a page. */
const TELLING_ROLES = [
  ...["button", "link", "checkbox", "radio", "menuitem", "text", "canvas"]
    .flatMap((role) => ROLE_NUMBERS[role]),
  PASSWORD_TEXT,
];

/** How far a box that a script has made a button may reach beyond its text. */
const MAX_PADDING = 48;

interface Candidate {
  element: AtspiElement;
  isHit: boolean;
  children(): Promise<Candidate[]>;
}

/** The innermost last. */
export async function hitsIn(root: AtspiElement | null, point: Point): Promise<AtspiElement[]> {
  if (!root) return [];
  const { toolkit } = root.frame;
  const hits = [root];
  const pages: AtspiElement[] = [];
  const met = new Set([root.key]);
  const inside = (element: AtspiElement, isHit: boolean): Candidate => ({
    element,
    isHit,
    async children() {
      // A long list's rows are not all among its children.
      const isAsked = toolkit !== "gtk4" && !isBrowser(toolkit);
      const [listed, under] = await Promise.all([
        element.children(),
        isAsked && element.under(point),
      ]);
      const all = [...listed, under || element].filter(({ key }) => !met.has(key) && met.add(key));
      const holds = await Promise.all(all.map((child) => child.holds(point)));
      // A tab's bounds are those of its label, and its page lies outside them.
      const isTabs = !holds.includes(true) &&
        (await Promise.all(all.map((child) => child.role()))).includes("tab");
      return all.flatMap((child, index) =>
        holds[index] !== false || isTabs ? [inside(child, holds[index] === true)] : []
      );
    },
  });
  await walk(inside(root, true), async ({ element, isHit }) => {
    const [has, role] = await Promise.all([element.states(), isBrowser(toolkit) && element.role()]);
    if (!has?.("showing")) return false;
    if (isHit) hits.push(element);
    if (role === "document") pages.push(element);
    return role !== "document";
  });
  for (const page of pages) hits.push(...await hitsInPage(page, point));
  return hits;
}

/**
 * A page is too large to walk, and a part of it may lie far outside its parent. Chromium's first
 * answer for a point is a guess, which it corrects a moment later, so all that shows is tried too.
 */
async function hitsInPage(page: AtspiElement, point: Point): Promise<AtspiElement[]> {
  const [telling] = await Promise.all([
    page.matches(["showing"], TELLING_ROLES),
    page.under(point),
  ]);
  const others = await Promise.all(telling.map((element) => withPadding(element, point)));
  const chain = await chainTo(page, point);
  const met = new Set(chain.map(({ key }) => key));
  return [...others.flat().filter(({ key }) => !met.has(key) && met.add(key)), ...chain];
}

/** The element if it holds the point. A text that is alone in a box counts, with it, if that does. */
async function withPadding(element: AtspiElement, point: Point): Promise<AtspiElement[]> {
  const bounds = await element.bounds();
  if (bounds && contains(bounds, point)) return [element];
  if (!bounds || !contains(grown(bounds, MAX_PADDING), point) || await element.role() !== "text") {
    return [];
  }
  const box = await element.parent();
  const isPadding = box && await box.holds(point) && await box.role() !== "document" &&
    (await box.children()).length === 1;
  return isPadding ? [element, box] : [];
}

async function chainTo(page: AtspiElement, point: Point): Promise<AtspiElement[]> {
  const met = new Set([page.key]);
  let innermost = page;
  for (let next; met.size < MAX_DEPTH && (next = await innermost.under(point)); innermost = next) {
    if (met.has(next.key)) break;
    met.add(next.key);
  }
  if (innermost === page) return [];
  const chain = [innermost];
  for await (const above of ancestors(innermost)) {
    if (above.key === page.key) return chain;
    chain.unshift(above as AtspiElement);
  }
  return [];
}
