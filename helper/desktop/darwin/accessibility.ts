/** Finds the accessibility elements of the window server's windows. Not yet run on macOS. */
import { delay } from "../../../lib/base/async/deadline.ts";
import { refusal } from "../../../lib/features/computer/refusals.ts";
import { classNamed, pooled, send, sendForInt32 } from "../../../lib/os/desktop/darwin/objc.ts";
import { centre, likeness, type Point } from "../../geometry.ts";
import { findAll, MAX_DEPTH, walk } from "../tree.ts";
import type { Element, Sought, Window } from "../desktop.ts";
import { AxElement } from "./element.ts";
import { ax } from "./frameworks.ts";
import { owned } from "./values.ts";
import { windows } from "./windows.ts";

const ANSWER_SECONDS = 2;
const RAISE_WAIT_MS = 2000;
const RAISE_POLL_MS = 10;
const MIN_LIKENESS = 0.9;
/** Chromium's first answer for a point is a guess, which it corrects within about this time. */
const SECOND_LOOK_MS = 40;

/** Setting the limit on the system-wide element sets it for every element. */
function openSystemWide(): AxElement {
  using element = owned(ax.AXUIElementCreateSystemWide());
  ax.AXUIElementSetMessagingTimeout(element.ref, ANSWER_SECONDS);
  return AxElement.of(element.ref);
}

const systemWide = openSystemWide();

export async function tree(window: Window): Promise<AxElement | null> {
  const app = AxElement.app(window.pid);
  // Chromium builds its tree once the app's role is read, and Electron once this is set.
  await app.get("Role");
  await app.set("ManualAccessibility", true);
  if (window.isPopup) {
    await refuseAppleMenu(app);
    const chain = await chainAt(app, centre(window.bounds));
    const roles = await Promise.all(chain.map((element) => element.get("Role")));
    return chain[roles.lastIndexOf("AXMenu")] ?? null;
  }
  const root = await elementOf(window);
  if (root) root.extraChildren = async () => (await menusOf(app)).slice(1);
  return root;
}

export async function elementsAt(window: Window, point: Point): Promise<Element[]> {
  const app = AxElement.app(window.pid);
  await refuseAppleMenu(app);
  const root = await tree(window);
  let chain = await chainAt(app, point);
  if (Array.isArray(await chain.at(-1)?.get("DOMClassList"))) {
    await delay(SECOND_LOOK_MS);
    chain = await chainAt(app, point);
  }
  // For a window that it does not describe, an app answers with whichever of its own lies under it.
  return chain.some(({ key }) => key === root?.key) ? chain : [];
}

export async function find(window: Window, sought: Sought): Promise<Element[]> {
  // The system has no role for a terminal, and a page's has only a hidden field to know it by.
  const root = sought === "terminal" ? null : await elementOf(window);
  if (!root || sought === "default") return await root?.elements("DefaultButton") ?? [];
  const found: Element[] = [];
  await walk<AxElement>(root, async (element) => {
    const kinds = await Promise.all([element.get("Role"), element.get("Subrole")]);
    if (kinds.includes("AXSecureTextField")) found.push(element);
    return !kinds.includes("AXMenuBarItem");
  });
  return found;
}

export async function focusedElement({ pid }: Window): Promise<Element | null> {
  const app = AxElement.app(pid);
  const popup = windows().find((one) => one.isMenu && one.pid === pid);
  const menu = popup && await tree(popup);
  if (!popup) return app.element("FocusedUIElement");
  if (!menu) return null;
  // An open menu takes the keys, though the focus stays where it was.
  const [chosen] = await findAll(menu, ({ role, selected }) => role === "menuitem" && selected);
  return chosen?.element ?? menu;
}

export async function keyboardWindow(): Promise<Window | null> {
  const pid = await frontPid();
  return pid === undefined ? null : keyWindowOf(pid);
}

/** The window that gets the keys which are sent to a process. */
export async function keyWindowOf(pid: number): Promise<Window | null> {
  const bounds = await AxElement.app(pid).element("FocusedWindow")
    .then((focused) => focused?.bounds()).catch(() => null);
  return windows().find((one) =>
    one.pid === pid && bounds && likeness(one.bounds, bounds) >= MIN_LIKENESS
  ) ?? null;
}

/** Through Accessibility, since from macOS 14 an app in the background may not activate another. */
export async function raise(window: Window): Promise<void> {
  if (window.isPopup) return;
  const element = await elementOf(window).catch(() => null);
  await element?.perform("Raise");
  await element?.set("Main", true);
  await activate(window.pid);
}

export async function activate(pid: number): Promise<void> {
  await AxElement.app(pid).set("Frontmost", true);
  for (
    let waited = 0;
    waited < RAISE_WAIT_MS && await frontPid() !== pid;
    waited += RAISE_POLL_MS
  ) {
    await delay(RAISE_POLL_MS);
  }
}

export function frontPid(): Promise<number | undefined> {
  return systemWide.element("FocusedApplication")
    .then((app) => app?.pid ?? activePid()).catch(() => undefined);
}

/** Accessibility may name no app when a Chromium one has the keyboard. */
async function activePid(): Promise<number | undefined> {
  const pid = pooled(() => {
    const app = send(send(classNamed("NSWorkspace"), "sharedWorkspace"), "frontmostApplication");
    return sendForInt32(app, "processIdentifier");
  });
  // AppKit's answer is as old as the run loop's last turn, so the app must agree.
  return pid > 0 && await AxElement.app(pid).get("Frontmost") === true ? pid : undefined;
}

/** An app answers on its main thread, so an answer shows that it is not busy with earlier events. */
export async function roundTrip({ pid }: Window): Promise<void> {
  await AxElement.app(pid).get("Role").catch(() => {});
}

/** No public call links the two kinds of window, so they are matched by place, then by title. */
async function elementOf(window: Window): Promise<AxElement | null> {
  const tops = await AxElement.app(window.pid).elements("Windows");
  const inside = (await Promise.all(tops.map((top) => top.elements("Children")))).flat();
  const roles = await Promise.all(inside.map((element) => element.get("Role")));
  const sheets = inside.filter((_, index) => roles[index] === "AXSheet");
  const matches = await Promise.all([...tops, ...sheets].map(async (element) => {
    const [bounds, title] = await Promise.all([element.bounds(), element.get("Title")]);
    const isThere = bounds && likeness(bounds, window.bounds) >= MIN_LIKENESS;
    return isThere ? [{ element, isNamed: title === window.title }] : [];
  }));
  const placed = matches.flat();
  const best = placed.length > 1 ? placed.filter(({ isNamed }) => isNamed) : placed;
  return best.length === 1 ? best[0].element : null;
}

/** From the app down to the innermost element. */
async function chainAt(app: AxElement, point: Point): Promise<AxElement[]> {
  const chain: AxElement[] = [];
  for (let one = await app.at(point); one && chain.length < MAX_DEPTH; one = await one.parent()) {
    chain.unshift(one);
  }
  return chain;
}

/** The first is the Apple menu. */
async function menusOf(app: AxElement): Promise<AxElement[]> {
  return await (await app.element("MenuBar"))?.elements("Children") ?? [];
}

/** It can log out, lock the screen and force quit, and arrow keys lead to it from any other menu. */
async function refuseAppleMenu(app: AxElement): Promise<void> {
  const [apple] = await menusOf(app);
  if (await apple?.get("Selected") === true) throw refusal("computer-never-keys");
}
