import type { SystemName } from "../desktop/desktop.ts";
import type { Chord, Modifier } from "../keys.ts";

/** The keys that are never posted while these modifiers, and any others, are held. */
type Rule = [Modifier[], RegExp];

const ANY = /^/;

const NEVER: Record<SystemName, Rule[]> = {
  darwin: [
    // Log out, lock the screen, Force Quit.
    [["meta", "shift"], /^q$/],
    [["meta", "ctrl"], /^q$/],
    [["meta", "alt"], /^escape$/],
    // The system takes these itself: Spotlight, the app switcher, screenshots, Mission Control, the
    // menu bar and the Dock, the accessibility switches, and the owner's stop key.
    [["meta"], /^(space|tab|f5)$/],
    [["meta", "shift"], /^[3-6]$/],
    [["meta"], /^[#$%^]$/],
    [["ctrl"], /^(up|down|left|right|f[1-8]|escape)$/],
  ],
  linux: [
    // Desktops bind these to log out, lock, kill a window, open a terminal or leave the session.
    [["meta"], ANY],
    [["ctrl", "alt"], ANY],
    [["ctrl"], /^escape$/],
    // The window manager's menus, the launcher and the window switcher.
    [["alt"], /^(f[1-35-9]|f1[0-2]|space|tab|escape)$/],
  ],
};

export function isNeverPosted(system: SystemName, { modifiers, key }: Chord): boolean {
  return NEVER[system].some(([held, keys]) =>
    held.every((modifier) => modifiers.includes(modifier)) && keys.test(key)
  );
}
