/** Nothing links an X window to an AT-SPI object, so the two are matched by place, size and title. */
import { centre, contains, likeness, type Rect } from "../../geometry.ts";
import type { Window } from "../desktop.ts";
import { walk } from "../tree.ts";
import type { AtspiElement } from "./element.ts";
import type { Windows } from "./windows.ts";

/** Below this an object is not the window, even allowing for frames and shadows. */
const MIN_LIKENESS = { window: 0.3, menu: 0.6, other: 0.9 };
/** The widest border that a GTK 4 window has outside its bounds. */
const MAX_BORDER = 12;
const POPUP_LAYER = 5;

interface Among {
  /** The process's top objects, and its windows. */
  tops: AtspiElement[];
  own: Window[];
  windows: Windows;
}

/** The top object that fits this window best, unless it fits another window better. */
export async function topOf(window: Window, among: Among): Promise<AtspiElement | null> {
  const { tops, own, windows } = among;
  const active = windows.withKeyboard();
  const matches = await Promise.all(tops.map(async (top) => {
    const [has, name, extents] = await Promise.all([
      top.states(),
      top.remote.get<string>("Accessible.Name"),
      top.bounds(),
    ]);
    if (!has?.("showing") || !extents) return [];
    const match = (one: Window) => {
      const fit = top.frame.toolkit === "gtk4"
        ? bySize(top, extents, { window: one, windows })
        : byPlace(top, extents, one);
      // The title and the focus only tell apart the windows that lie in one place.
      const isTitled = Boolean(name) && name === one.title;
      const hints = Number(isTitled) + Number(has("active") && one.id === active) / 100;
      return fit && { ...fit, score: fit.likeness + hints };
    };
    const mine = match(window);
    const isTaken = mine &&
      own.some((other) => other.id !== window.id && (match(other)?.score ?? 0) > mine.score);
    return mine && !isTaken ? [mine] : [];
  }));
  const [best, second] = matches.flat().sort((a, b) => b.score - a.score);
  return best && best.score !== second?.score ? best.element : null;
}

type Fit = { element: AtspiElement; likeness: number } | null;

function byPlace(top: AtspiElement, extents: Rect, { bounds, isPopup }: Window): Fit {
  // A scaled toolkit counts in its own larger pixels.
  const scale = Math.max(1, Math.round(bounds.width / extents.width));
  const [x, y, width, height] = [extents.x, extents.y, extents.width, extents.height]
    .map((length) => length * scale);
  const alike = likeness({ x, y, width, height }, bounds);
  const isNear = alike >= MIN_LIKENESS[isPopup ? "menu" : "window"];
  return isNear ? { element: top.in({ scale }), likeness: alike } : null;
}

/** GTK 4 knows only a window's size, inside a border that is as wide on each side. */
function bySize(
  top: AtspiElement,
  extents: Rect,
  { window, windows }: { window: Window; windows: Windows },
): Fit {
  const content = () => windows.contentOf(window.id) ?? window.bounds;
  const { width, height } = content();
  const scale = Math.max(1, Math.round(width / extents.width));
  const border = {
    x: (width - extents.width * scale) / 2,
    y: (height - extents.height * scale) / 2,
  };
  const widest = Math.max(Math.abs(border.x), Math.abs(border.y)) / scale;
  if (window.isPopup || widest > MAX_BORDER) return null;
  const origin = () => {
    const { x, y } = content();
    return { x: x + border.x, y: y + border.y };
  };
  return { element: top.in({ scale, origin }), likeness: 1 - widest / MAX_BORDER / 2 };
}

/** The object under `root` that a popup shows. */
export async function popupIn(
  root: AtspiElement | null,
  popup: Window,
): Promise<AtspiElement | null> {
  if (!root) return null;
  const found = new Map<string, AtspiElement>();
  await walk(root, async (element) => {
    const [has, role] = await Promise.all([element.states(), element.role()]);
    if (!has?.("showing") || role === "document") return false;
    const fit = await fitsPopup(element, popup) ??
      (role === "menuitem" ? await gtk3MenuOf(element, popup) : null);
    if (fit) found.set(fit.key, fit);
    return !fit;
  });
  return found.size === 1 ? [...found.values()][0] : null;
}

/** The object as the popup's tree, if it is what the popup shows. */
export async function fitsPopup(
  element: AtspiElement,
  popup: Window,
): Promise<AtspiElement | null> {
  const { bounds } = popup;
  const { toolkit, scale } = element.frame;
  const unplaced = toolkit === "gtk4" ? element.in({ origin: () => ({ x: 0, y: 0 }) }) : element;
  const own = await unplaced.bounds();
  if (!own) return null;
  if (toolkit !== "gtk4") {
    const alike = likeness(own, bounds);
    const fits = alike >= MIN_LIKENESS.other ||
      (alike >= MIN_LIKENESS.menu && await element.role() === "menu");
    return fits && (await element.states())?.("showing") ? element : null;
  }
  // GTK 4 gives a popover's size, and the place of the widget that it belongs to.
  const fits = Math.abs(own.width - bounds.width) + Math.abs(own.height - bounds.height) <= scale &&
    await element.remote.call("Component.GetLayer") === POPUP_LAYER &&
    (await element.states())?.("showing");
  return fits ? element.in({ origin: () => ({ x: bounds.x - own.x, y: bounds.y - own.y }) }) : null;
}

/** GTK 3 has no object for a menu itself. Its items are the children of the item that opened it. */
async function gtk3MenuOf(item: AtspiElement, popup: Window): Promise<AtspiElement | null> {
  const bounds = item.frame.toolkit === "gtk3" && await item.bounds();
  const parent = bounds && contains(popup.bounds, centre(bounds)) && await item.parent();
  return parent && await parent.role() === "menu" ? parent : null;
}
