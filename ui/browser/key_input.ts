import { parseChord } from "../../lib/features/browser/keys.ts";
import type { Keystroke } from "../parts/keystroke.ts";

/**
 * What a key means in the agent's browser. Null leaves it to the text field, which turns dead keys
 * and letters beyond ASCII into text.
 */
export function keyInput(
  event: Keystroke,
  mac: boolean,
): { chord: string } | "paste" | "copy" | null {
  const { ctrlKey, metaKey, shiftKey, altKey, code } = event;
  const isCommand = ctrlKey || metaKey;
  // With a command key, a letter of another script goes by its place on the keyboard.
  const latin = isCommand && !/^[!-~]$/.test(event.key) && /^Key(.)$/.exec(code)?.[1].toLowerCase();
  const key = event.key === " " ? "Space" : latin || event.key;
  if (isCommand ? /^v$/i.test(key) : shiftKey && key === "Insert") return "paste";
  if ((isCommand && /^[cx]$/i.test(key)) || (shiftKey && key === "Delete")) return "copy";

  // Shift, and Option on macOS, have already chosen the character.
  const isTyped = key.length === 1 && !isCommand;
  const chord = [
    ctrlKey && "Control",
    altKey && !(isTyped && mac) && "Alt",
    shiftKey && !isTyped && "Shift",
    metaKey && "Meta",
    key,
  ].filter(Boolean).join("+");
  return parseChord(chord) ? { chord } : null;
}
