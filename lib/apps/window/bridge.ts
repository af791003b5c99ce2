/** What travels between the page and pond-app. Both come from one build, so it has no version. */
import type { Preferences } from "../daemon/api.ts";

/** The host replaces this with an element that holds a `PageSetup`. */
export const SETUP_SLOT = '<meta name="pond-setup">';

/** Where an inline page lives. The host runs no script anywhere else. */
export const PAGE_ADDRESS = "about:blank";

export interface PageSetup {
  /** New for each window. Any page gets the bridge, but only Pond's own has this. */
  token: string;
  /** Whether a graphics processor draws the page. */
  accelerated: boolean;
}

/** "selection" is the text that a middle click pastes, on systems that have one. */
export type Board = "clipboard" | "selection";

/** Shown as plain text. It replaces an earlier one with the same `key`. */
export interface DesktopNotification {
  key: string;
  title: string;
  body: string;
}

export type MenuAction = "new-agent" | "palette" | "next-waiting" | "overview" | "settings";

export type PageMessage =
  /** One line for the daemon. */
  | { type: "line"; line: string }
  /** The page has handled one "lines" message. */
  | { type: "received" }
  /** The user is at work, so events should be pumped quickly. */
  | { type: "active" }
  | { type: "raise" }
  | { type: "title"; title: string }
  | { type: "theme"; theme: Preferences["theme"] }
  | { type: "badge"; count: number }
  | { type: "notify"; notification: DesktopNotification }
  | { type: "withdraw"; key: string }
  | { type: "copy"; board: Board; text: string }
  | { type: "paste"; board: Board; id: number };

export type HostMessage =
  | { type: "lines"; lines: string[] }
  | { type: "pasted"; id: number; text: string }
  | { type: "notification-clicked"; key: string }
  | { type: "menu"; action: MenuAction };
