/**
 * The app's keys. A chord is Cmd and a key on macOS, and Ctrl+Shift and a key on Linux, so that
 * terminals keep every key that they can tell apart.
 */
import type { Keystroke } from "./keystroke.ts";

/** These go with plain Ctrl on Linux, as in other terminals: Ctrl+Shift+- is a terminal's undo. */
const ZOOM_KEYS = ["=", "-", "0"];

const BY_POSITION: Record<string, string> = {
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Comma: ",",
  Equal: "=",
  Minus: "-",
  Slash: "/",
  Semicolon: ";",
};

const SYMBOLS: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓", Enter: "↵" };

/** The key of the chord that `event` is, such as "k", "[" or "ArrowUp"; null if it is none. */
export function chordOf(event: Keystroke, mac: boolean): string | null {
  const key = keyOf(event);
  if (event.altKey) return null;
  if (mac) {
    const shiftAllowed = ["[", "]", "="].includes(key);
    return event.metaKey && !event.ctrlKey && (!event.shiftKey || shiftAllowed) ? key : null;
  }
  if (!event.ctrlKey || event.metaKey || event.key === "_") return null;
  if (ZOOM_KEYS.includes(key)) return !event.shiftKey || key === "=" ? key : null;
  // Ctrl+Shift+2 and Ctrl+Shift+6 are control characters.
  return event.shiftKey && !/^\d$/.test(key) ? key : null;
}

/** A Latin letter follows the layout. Everything else goes by its place on the keyboard. */
function keyOf({ key, code }: Keystroke): string {
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  if (key === "+") return "=";
  if (Object.values(BY_POSITION).includes(key)) return key;
  return BY_POSITION[code] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? key;
}

export function chordLabel(key: string, mac: boolean): string {
  const name = SYMBOLS[key] ?? key.toUpperCase();
  if (mac) return `⌘${name}`;
  return ZOOM_KEYS.includes(key) || key === "Enter" ? `Ctrl ${name}` : `Ctrl ⇧ ${name}`;
}
