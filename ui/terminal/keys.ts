import { isComposing } from "../parts/keystroke.ts";

/** The line-editing keys that Mac terminals send. */
const MAC_KEYS: Record<string, string> = {
  "Meta+ArrowLeft": "\x01",
  "Meta+ArrowRight": "\x05",
  "Meta+Backspace": "\x15",
  "Alt+ArrowLeft": "\x1bb",
  "Alt+ArrowRight": "\x1bf",
};

/** What to send for a key where that differs from xterm.js's own choice; otherwise undefined. */
export function sequenceFor(event: KeyboardEvent, mac: boolean): string | undefined {
  if (isComposing(event)) return undefined;
  const name = [
    event.ctrlKey && "Ctrl",
    event.altKey && "Alt",
    event.shiftKey && "Shift",
    event.metaKey && "Meta",
    event.key,
  ].filter(Boolean).join("+");
  if (name === "Shift+Enter") return "\x1b\r";
  if (name === "Ctrl+/") return "\x1f";
  if (name === "Ctrl+Shift+^") return "\x1e";
  return mac ? MAC_KEYS[name] : undefined;
}
