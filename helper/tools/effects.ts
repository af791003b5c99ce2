/** Watches for what an action did. */
import type { Desktop, Window } from "../desktop/desktop.ts";
import { sleep } from "../locks/waiting.ts";
import type { Call } from "./call.ts";

/** How long an app gets to show an effect that is due. Only a failure takes this long. */
export const EFFECT_MS = 5000;
const POLL_MS = { first: 1, longest: 50 };

/** Whether `holds` came true in time. It is asked at least once. */
export async function soon(
  { computer: { clock }, signal }: Call,
  holds: () => unknown,
  ms = EFFECT_MS,
): Promise<boolean> {
  const end = clock.now() + ms;
  for (let pause = POLL_MS.first;; pause = Math.min(pause * 1.3, POLL_MS.longest)) {
    const isLast = clock.now() >= end;
    if (await holds()) return true;
    if (isLast) return false;
    await sleep(clock, pause, signal);
  }
}

/** The app's open menus, from the front. */
export function menusOf(desktop: Desktop, { pid }: Window): Window[] {
  return desktop.windows().filter((one) => one.isMenu && one.pid === pid);
}

/** Gives a test of whether the app has opened or closed a menu since this call. */
export function watchMenus(desktop: Desktop, window: Window): () => boolean {
  const look = () => menusOf(desktop, window).map(({ id }) => id).join();
  const before = look();
  return () => look() !== before;
}

/** Gives what has happened to the app's windows since this call, in sentences to add to a result. */
export function watchWindows(desktop: Desktop, { pid }: Window): () => string {
  const look = () => desktop.windows().filter((one) => one.pid === pid);
  const before = look();
  return () => {
    const now = look();
    const lacks = (list: Window[]) => (one: Window) => !list.some(({ id }) => id === one.id);
    return [
      now.some(({ isMenu }) => isMenu) && " A menu is open.",
      now.filter(lacks(before)).some(({ isPopup }) => !isPopup) && " A window opened.",
      before.filter(lacks(now)).some(({ isPopup }) => !isPopup) && " A window closed.",
    ].filter(Boolean).join("");
  };
}
