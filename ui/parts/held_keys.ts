/** A key that is held while the keyboard moves belongs to the place where it went down. */
import { isComposing } from "./keystroke.ts";

/** WebKitGTK can leave a repeat unmarked. A key that has not gone up for this long was missed. */
const MAX_REPEAT_GAP_MS = 1000;
/** These answer or press whatever has the keyboard. */
const DECIDING = ["Enter", " ", "Escape"];

/** For each key that is down: its latest event's time, and whether the keyboard has moved since. */
const down = new Map<string, { at: number; isHeldOver: boolean }>();
let focusedAt = -Infinity;
/** A Return that may have been down before the window got the keyboard. */
let doubted: { name: string; press(): void } | null = null;

const nameOf = ({ code, key }: KeyboardEvent) => code || key;

/** Call it before any other listener for keys is added. */
export function followHeldKeys(): void {
  focusedAt = performance.now();
  addEventListener("keydown", (event) => {
    const [last, at] = [down.get(nameOf(event)), event.timeStamp];
    const repeats = event.repeat || (last !== undefined && at - last.at < MAX_REPEAT_GAP_MS);
    down.set(nameOf(event), { at, isHeldOver: repeats && (last?.isHeldOver ?? true) });
    if (!repeats) doubted?.press();
    doubted = null;
    if (DECIDING.includes(event.key)) dropIfHeldOver(event);
  }, true);
  addEventListener("keyup", (event) => {
    if (doubted?.name === nameOf(event)) {
      doubted.press();
      doubted = null;
    }
    // macOS reports no release of a key while Cmd is down.
    if (event.key === "Meta") down.clear();
    else down.delete(nameOf(event));
  }, true);
  addEventListener("focusin", () => {
    for (const key of down.values()) key.isHeldOver = true;
    doubted = null;
  }, true);
  addEventListener("focus", () => focusedAt = performance.now());
  addEventListener("blur", () => down.clear());
}

/** Stops the repeat of a key that was down before its target got the keyboard. */
function dropIfHeldOver(event: KeyboardEvent): void {
  if (!down.get(nameOf(event))?.isHeldOver) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Keeps held keys from a terminal in `element`. Under X11, a Return that is held from another window
 * first arrives as if it were new. So just after this window got the keyboard, a Return is passed to
 * `pressReturn` only once it is released, or another key follows, with no repeat in between.
 */
export function guardFromHeldKeys(element: HTMLElement, pressReturn: () => void): void {
  element.addEventListener("keydown", (event) => {
    const { key, altKey, shiftKey } = event;
    const isEarly = performance.now() - focusedAt < MAX_REPEAT_GAP_MS;
    if (key === "Enter" && isEarly && !altKey && !shiftKey && !isComposing(event)) {
      doubted = { name: nameOf(event), press: pressReturn };
      down.set(doubted.name, { at: event.timeStamp, isHeldOver: true });
    }
    dropIfHeldOver(event);
  }, true);
}
