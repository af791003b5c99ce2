const MODIFIERS = ["Control", "Alt", "Shift", "Meta"] as const;
const NAMED =
  /^(Enter|Space|Tab|Escape|Backspace|Delete|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right)|F([1-9]|1[0-2]))$/;
const PRINTABLE = /^[!-~]$/;

export interface Chord {
  modifiers: (typeof MODIFIERS)[number][];
  key: string;
}

/** Reads `Enter`, `a` or `Control+Shift+z`. Each key has one name, so a guard cannot miss an alias. */
export function parseChord(text: string): Chord | null {
  const [, held = "", key = ""] = /^((?:[A-Za-z]+\+)*)(.+)$/.exec(text) ?? [];
  const names = held.split("+").slice(0, -1);
  const modifiers = MODIFIERS.filter((name) => names.includes(name));
  if (modifiers.length !== names.length) return null;
  return NAMED.test(key) || PRINTABLE.test(key) ? { modifiers, key } : null;
}
