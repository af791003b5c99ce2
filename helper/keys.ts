import { refusal } from "../lib/features/computer/refusals.ts";

/** "meta" is Command on macOS and Super on Linux. */
export const MODIFIERS = ["ctrl", "alt", "shift", "meta"] as const;
export type Modifier = (typeof MODIFIERS)[number];

export const NAMED_KEYS = [
  ...["return", "tab", "space", "escape", "backspace", "delete", "insert", "menu"] as const,
  ...["left", "right", "up", "down", "home", "end", "pageup", "pagedown"] as const,
  ...["f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12"] as const,
];
export type NamedKey = (typeof NAMED_KEYS)[number];

export interface Chord {
  /** In the order of `MODIFIERS`. */
  modifiers: Modifier[];
  /** A named key, or one character. With a modifier, a letter is in lower case. */
  key: string;
}

const ALIASES = new Map(Object.entries({
  control: "ctrl",
  option: "alt",
  opt: "alt",
  cmd: "meta",
  command: "meta",
  super: "meta",
  enter: "return",
  esc: "escape",
  del: "delete",
  page_up: "pageup",
  page_down: "pagedown",
  arrowleft: "left",
  arrowright: "right",
  arrowup: "up",
  arrowdown: "down",
}));
const TYPED = new Map([["\n", "return"], ["\t", "tab"], [" ", "space"]]);

export function isNamed(key: string): key is NamedKey {
  return (NAMED_KEYS as string[]).includes(key);
}

/** Reads "ctrl+shift+Tab". Every spelling of one combination gives the same chord. */
export function parseChord(text: string): Chord {
  const words = text.split(/\+(?!$)/);
  const canonical = (word: string) => {
    const lower = word.trim().toLowerCase();
    return ALIASES.get(lower) ?? lower;
  };
  const last = words.pop()!;
  const held = words.map(canonical);
  const modifiers = MODIFIERS.filter((modifier) => held.includes(modifier));
  const isCharacter = /^\P{C}$/u.test(last);
  if (modifiers.length !== new Set(held).size || !(isCharacter || isNamed(canonical(last)))) {
    throw refusal("computer-bad-keys");
  }
  if (!isCharacter) return { modifiers, key: canonical(last) };
  return { modifiers, key: chordFor(modifiers.length ? [...last.toLowerCase()][0] : last).key };
}

/** For what an app says that its shortcuts are. */
export function chordIfKnown(text: string): Chord | null {
  try {
    return parseChord(text);
  } catch {
    return null;
  }
}

/** What the key adds to a line of text, if anything. */
export function characterOf({ modifiers, key }: Chord): string | undefined {
  if (modifiers.length === 0) return key === "space" ? " " : isNamed(key) ? undefined : key;
}

/** The key that types one character. */
export function chordFor(character: string): Chord {
  return { modifiers: [], key: TYPED.get(character) ?? character };
}

export function chordText({ modifiers, key }: Chord): string {
  return [...modifiers, key].join("+");
}
