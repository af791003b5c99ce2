/** The owner's mouse and keys after taking over. No guard applies but the one on origins. */
import type { OwnerInput } from "../actions.ts";
import { usesClipboard } from "../input_guard.ts";
import { parseChord } from "../keys.ts";
import { refusal } from "../refusals.ts";
import { pressChord } from "./keyboard.ts";
import { navigate, travel } from "./navigate.ts";
import { switchTabs } from "./perform.ts";
import { Probe } from "./probe.ts";
import type { Session } from "./session.ts";

const MOUSE_EVENTS = { move: "mouseMoved", down: "mousePressed", up: "mouseReleased" } as const;

export async function ownerInput(session: Session, input: OwnerInput): Promise<void> {
  if (input.input === "tabs") return switchTabs(session, input);
  const tab = session.current ?? (input.input === "address" ? await session.newTab() : null);
  if (!tab) throw refusal("browser-no-page");
  if (input.input === "dialog") {
    if (!tab.dialog) throw refusal("browser-no-dialog");
    return input.accept ? tab.dialog.accept(input.text) : tab.dialog.dismiss();
  }
  const { dialog } = tab;
  if (dialog && input.input !== "address") throw refusal("browser-dialog-open");

  const over = new AbortController();
  try {
    // The owner's answer to a dialog must not wait behind the input that the dialog holds up.
    const stopped = tab.changes.until(() => (tab.dialog ?? dialog) !== dialog || tab.isGone, over);
    using probe = new Probe(session, tab, over.signal);
    await Promise.race([deliver(probe, input), stopped]);
  } finally {
    over.abort();
  }
}

async function deliver(
  probe: Probe,
  input: Exclude<OwnerInput, { input: "tabs" | "dialog" }>,
): Promise<void> {
  const { page, devtools } = probe.tab;
  if (input.input === "address") await navigate(probe.session, probe.tab, input.url);
  else if (input.input === "history") await travel(probe.session, probe.tab, input.go);
  else if (input.input === "wheel") {
    const { x, y, right: deltaX, down: deltaY } = input;
    await devtools.send("Input.dispatchMouseEvent", { type: "mouseWheel", x, y, deltaX, deltaY });
  } else if (input.input === "mouse") {
    const { x, y, button, modifiers, clicks: clickCount } = input;
    // The click may be on a button that turns a password field into a plain one.
    if (input.type === "down") await probe.callEverywhere(probe.frames, "notePasswords");
    const type = MOUSE_EVENTS[input.type];
    await devtools.send("Input.dispatchMouseEvent", { type, x, y, button, modifiers, clickCount });
  } else {
    const chord = input.input === "key" ? parseChord(input.key) : null;
    if (chord && usesClipboard(chord)) throw refusal("browser-clipboard");
    if (!chord || chord.key.length === 1) {
      const field = await probe.target();
      await probe.call(field.frame, "noteOwnerTyped", field);
    }
    if (input.input === "text") await page.keyboard.sendCharacter(input.text);
    else await pressChord(page, chord!);
  }
}
