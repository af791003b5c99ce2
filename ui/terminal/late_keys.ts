/**
 * WebKit queues keys and clicks apart, so in a busy page a click can overtake keys that came before
 * it. Those belong to the place that had the keyboard then.
 */
import type { Terminal } from "@xterm/xterm";
import { isMac } from "../model/state.ts";
import { chordOf } from "../parts/shortcuts.ts";

const MAX_CLICKS = 16;

const terminals = new WeakMap<Element, Terminal>();
/** Each with what had the keyboard before it. */
let clicks: { at: number; focused: Element | null }[] = [];

function focused(): Element | null {
  return document.activeElement?.shadowRoot?.activeElement ?? document.activeElement;
}

export function takeLateKeys(xterm: Terminal): void {
  terminals.set(xterm.textarea!, xterm);
}

/** A late key goes to the terminal that it was typed in. One from elsewhere reaches no terminal. */
export function followLateKeys(): void {
  addEventListener("pointerdown", ({ timeStamp }) => {
    clicks = [...clicks.slice(1 - MAX_CLICKS), { at: timeStamp, focused: focused() }];
  }, true);
  addEventListener("keydown", (event) => {
    const overtaking = clicks.find(({ at }) => at > event.timeStamp);
    if (!overtaking) return;
    const [then, now] = [overtaking.focused, focused()].map((place) => terminals.get(place!));
    if (then === now) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (then && chordOf(event, isMac.value) === null) press(then, event);
  }, true);
}

/** xterm.js leaves some text to the events that follow a real key. */
function press(xterm: Terminal, event: KeyboardEvent): void {
  const { key, code, keyCode, ctrlKey, altKey, shiftKey, metaKey } = event;
  if ([...key].length === 1 && !ctrlKey && !altKey && !metaKey) return xterm.input(key);
  const copy = { key, code, keyCode, ctrlKey, altKey, shiftKey, metaKey };
  xterm.textarea!.dispatchEvent(new KeyboardEvent("keydown", copy));
}
