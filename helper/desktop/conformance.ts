/** What every back end must do, checked against a window that is on the screen. */
import { centre, contains, overlap } from "../geometry.ts";
import { findAll } from "./tree.ts";
import type { Desktop, Window } from "./desktop.ts";

/** Each is true of a desktop that works. None changes the window or posts a click or a key. */
const CONFORMANCE: Record<string, (desktop: Desktop, window: Window) => Promise<boolean>> = {
  "the window is on a display": (desktop, window) =>
    Promise.resolve(
      desktop.displays().some(({ bounds, scale }) =>
        scale >= 1 && overlap(bounds, window.bounds) > 0
      ),
    ),

  "its app has an id and an identity": (_desktop, { app, pid }) =>
    Promise.resolve(pid > 0 && app.id !== "" && app.identities.length > 0),

  "a capture has the window's shape": async (desktop, window) => {
    const bitmap = await desktop.capture(window);
    const scale = (bitmap?.width ?? 0) / window.bounds.width;
    return bitmap !== null && scale >= 1 &&
      Math.abs(bitmap.height - window.bounds.height * scale) <= scale &&
      new Set(bitmap.pixels).size > 1;
  },

  "an element keeps its key": async (desktop, window) => {
    const [first, second] = [await desktop.tree(window), await desktop.tree(window)];
    return first !== null && first.key === second?.key;
  },

  "a button is found at its own middle": async (desktop, window) => {
    const root = await desktop.tree(window);
    const [button] = root ? await findAll(root, ({ role }) => role === "button") : [];
    const bounds = await button?.element.bounds();
    if (!bounds || !contains(window.bounds, centre(bounds))) return false;
    const hits = await desktop.elementsAt(window, centre(bounds));
    return hits.some(({ key }) => key === button.element.key);
  },

  "raising gives it the keyboard and the pointer, and is undone": async (desktop, window) => {
    const before = await desktop.keyboardWindow();
    const restore = await desktop.rememberUser();
    await desktop.raise(window);
    const isInFront = await desktop.keyboardWindow() === window.id &&
      desktop.windowAt(centre(window.bounds)) === window.id;
    await restore({ focus: true, pointer: true });
    return isInFront && await desktop.keyboardWindow() === before;
  },

  "the outline is no window and takes no click": (desktop, { bounds }) => {
    const look = () => JSON.stringify([desktop.windows().length, desktop.windowAt(bounds)]);
    const before = look();
    desktop.outline([{ bounds, colour: 0xff0000 }]);
    const during = look();
    desktop.outline([]);
    return Promise.resolve(during === before);
  },
};

/** The rules that do not hold for this window. */
export async function brokenRules(desktop: Desktop, window: Window): Promise<string[]> {
  const broken: string[] = [];
  for (const [name, holds] of Object.entries(CONFORMANCE)) {
    if (!await holds(desktop, window)) broken.push(name);
  }
  return broken;
}
