import type { Terminal } from "@xterm/xterm";
import { copyText, readText } from "../link/host.ts";
import { isMac } from "../model/state.ts";
import { fromBase64 } from "../parts/base64.ts";
import { pastedBy } from "../prompt/incoming.ts";
import { textFor } from "../prompt/to_terminal.ts";

/** A program may copy only this soon after the user pressed a key or a button in its terminal. */
const GESTURE_MS = 2000;
const CLIPBOARD_COMMAND = 52;
const MIDDLE_BUTTON = 1;

/** Routes every kind of paste to the session, and lets the selection and the program copy. */
export function enableClipboard(
  xterm: Terminal,
  session: { id: string; paste(text: Promise<string>): void },
): void {
  const element = xterm.element!.parentElement!;
  const take = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
  };

  // A middle click is handled below, and some webviews would also paste for it.
  let middleClick = false;
  element.addEventListener("paste", (event) => {
    take(event);
    if (!middleClick) session.paste(textFor(session.id, pastedBy(event)));
  }, true);
  element.addEventListener("mouseup", (event) => {
    if (event.button !== MIDDLE_BUTTON || isMac.value) return;
    middleClick = true;
    setTimeout(() => middleClick = false);
    event.preventDefault();
    if (xterm.modes.mouseTrackingMode === "none" || event.shiftKey) {
      session.paste(readText("selection"));
    }
  }, true);
  xterm.onSelectionChange(() => {
    if (!isMac.value && xterm.hasSelection()) copyText(xterm.getSelection(), "selection");
  });

  let gestureAt = -Infinity;
  for (const type of ["keydown", "mouseup"]) {
    element.addEventListener(type, () => gestureAt = performance.now(), true);
  }
  xterm.parser.registerOscHandler(CLIPBOARD_COMMAND, (payload) => {
    const [, target, encoded] = /^(\w*);([\w+/]+={0,2})$/.exec(payload) ?? [];
    if (!encoded || performance.now() - gestureAt > GESTURE_MS) return true;
    try {
      const text = new TextDecoder().decode(fromBase64(encoded));
      copyText(text, target === "p" ? "selection" : "clipboard");
    } catch {
      // Not base64, so there is nothing to copy.
    }
    return true;
  });
}
