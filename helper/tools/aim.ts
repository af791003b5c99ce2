/** From an element or a pixel to a point on the screen, and what is there. */
import { refusal } from "../../lib/features/computer/refusals.ts";
import type { Element, Window } from "../desktop/desktop.ts";
import { isInside, seeAll, type Seen } from "../desktop/tree.ts";
import { centre, intersection, type Point } from "../geometry.ts";
import type { Facts } from "../guard/guard.ts";
import { isPressed, type Reach } from "../guard/labels.ts";
import { reachOfClick } from "../guard/targets.ts";
import { admit, type Call, needGrant, seeEnabled, windowOf } from "./call.ts";
import { menusOf } from "./effects.ts";
import { locatePixel } from "./screenshots.ts";

export type Place = { element?: string; point?: Point };

/** A place as it is at this moment. */
export interface Spot {
  window: Window;
  point: Point;
}

export interface Aim extends Spot {
  /** What is under the point. */
  hits: Seen[];
  reach: Reach;
}

/** The window of a place, if the agent may use it. */
export function enter(call: Call, { element, point }: Place): Window {
  if (!element === !point) throw refusal("bad-argument", "Give an element or a point.");
  needGrant(call);
  const window = point ? locatePixel(call, point).window : windowOf(call, element!);
  admit(call, window);
  if (window.isBlocked) throw refusal("computer-blocked");
  return window;
}

/** With `hovers` the pointer goes there first, since some controls appear only under it. */
export async function aim(call: Call, place: Place, { hovers = false } = {}): Promise<Aim> {
  const { desktop, lane } = call.computer;
  const named = place.element ? await seeEnabled(call, place.element) : null;
  const spot = named
    ? await locateElement(call, named.element, windowOf(call, place.element!))
    : locatePixel(call, place.point!);
  const { window, point } = spot;
  if (hovers && !coverOf(call, spot)) {
    await lane.run(call.signal, () => desktop.post({ kind: "move", point }));
    await desktop.settle(window);
  }
  const hits = await seeAll(await desktop.elementsAt(window, point));
  const isMissed = named && !hits.some((hit) => isSame(hit, named));
  if (!isMissed) return { ...spot, hits, reach: await reachOfClick(hits, { desktop, window }) };
  if (hits.some(({ state }) => isPressed(state))) throw refusal("computer-hidden");
  // The app puts it at this point and also says that it is not there.
  const reach = await reachOfClick([...hits, named], { desktop, window });
  return { ...spot, hits, reach: { ...reach, target: { ...reach.target, isUnknown: true } } };
}

/** A spreadsheet makes a cell anew each time, and names it by its address. */
function isSame({ element, state }: Seen, other: Seen): boolean {
  const areCells = state.role === "cell" && other.state.role === "cell";
  return element.key === other.element.key ||
    (areCells && state.name !== "" && state.name === other.state.name);
}

/** The middle of what shows of an element, which may be in a menu that is open over its window. */
async function locateElement(call: Call, element: Element, own: Window): Promise<Spot> {
  const { desktop } = call.computer;
  const within = async (window: Window, menu?: Element) => {
    const bounds = await element.bounds(menu);
    const showing = bounds && intersection(bounds, window.bounds);
    if (!showing) throw refusal("computer-outside");
    return { window, point: centre(showing) };
  };
  for (const popup of menusOf(desktop, own)) {
    const menu = await desktop.tree(popup);
    if (menu && await isInside(element, menu)) return within(popup, menu);
  }
  return within(own);
}

export function coverOf({ computer }: Call, { window, point }: Spot): Facts["obstacle"] {
  return computer.desktop.windowAt(point) === window.id ? null : "covered";
}

/** Before the window is raised: a point is refused if another app's window is over it. */
export function refuseCovered(call: Call, place: Place): void {
  if (!place.point) return;
  const { desktop } = call.computer;
  const { window, point } = locatePixel(call, place.point);
  const top = desktop.windowAt(point);
  const isOwn = desktop.windows().some(({ id, app }) => id === top && app.id === window.app.id);
  if (!isOwn) throw refusal("computer-covered");
}
