/** How the window is divided. The daemon keeps it for the next window. */
import { signal } from "@preact/signals";

/** The agents whose pages show at once. The one that is selected has the keyboard. */
export const together = signal<readonly string[]>([]);
/** The key of the tab that shows beside a lone agent's terminal, whichever agent that is. */
export const beside = signal<string | null>(null);
export const isBesideActive = signal(false);
/** The terminal's part of the width. */
export const share = signal(0.5);
export const SHARES = { least: 0.25, most: 0.75 };

export const SIDEBAR = { least: 200, usual: 272, most: 520 };
export const sidebarWidth = signal(SIDEBAR.usual);
