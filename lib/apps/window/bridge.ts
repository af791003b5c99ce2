/** What travels between the page and pond-app. Both come from one build, so it has no version. */
import type { RefusalCode } from "../../core/refusals.ts";
import type { Board, MenuAction, Theme } from "../../os/desktop/desktop.ts";

/** The host replaces this with an element that holds a `PageSetup`. */
export const SETUP_SLOT = '<meta name="pond-setup">';

export interface PageSetup {
  /** New for each window. Any page gets the bridge, but only Pond's own has this. */
  token: string;
  /** Whether a graphics processor draws the page. */
  accelerated: boolean;
  /** How many pages this window has loaded before. */
  reloads: number;
}

export type PageMessage =
  /** One line for the daemon. */
  | { type: "line"; line: string }
  /** The page has handled one "lines" message. */
  | { type: "received" }
  /** The user is at work, so events should be pumped quickly. */
  | { type: "active" }
  | { type: "raise" }
  | { type: "title"; title: string }
  | { type: "theme"; theme: Theme }
  | { type: "badge"; count: number }
  /** Asks for a "frame" message. */
  | { type: "resized" }
  | { type: "close" }
  | { type: "copy"; board: Board; text: string }
  | { type: "paste"; board: Board; id: number; withFiles?: boolean };

/** A file that the user has pasted or dropped, or why it was not read. */
export type HostFile = { name: string; base64: string } | { name: string; problem: RefusalCode };

export type HostMessage =
  | { type: "lines"; lines: string[] }
  | { type: "pasted"; id: number; text: string; files: HostFile[] }
  | { type: "dropped"; files: HostFile[]; x: number; y: number }
  | { type: "frame"; isMaximized: boolean }
  /** The daemon has gone without a farewell. */
  | { type: "lost" }
  | { type: "notification-clicked"; key: string }
  | { type: "menu"; action: MenuAction };
