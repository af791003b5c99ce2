/** What the daemon, the window and `pond mcp` say to each other about an agent's browser. */
import type { BrowserAction, OwnerInput } from "./actions.ts";

export type { BrowserAction, OwnerInput };

export interface BrowserImage {
  mimeType: "image/jpeg" | "image/png";
  /** Base64. */
  data: string;
}

export interface BrowserResult {
  /** Pond's own words. */
  note: string;
  /** Text that a page chose. It reaches an agent only inside a fence. */
  page?: string;
  image?: BrowserImage;
}

/** `title`, `address` and the dialog's `message` come from the page. */
export interface BrowserTab {
  id: number;
  title: string;
  address: string;
  current: boolean;
  dialog: { kind: "alert" | "confirm" | "prompt"; message: string } | null;
}

export interface BlockedOrigin {
  /** What a grant must name. */
  origin: string;
  /** "local-address": the granted origin `through` led here, to this computer or its network. */
  why: "not-granted" | "another-agent" | "local-address";
  through?: string;
}

export type GrantScope = "once" | "project";

export interface BrowserState {
  /** Empty while the agent has no browser. */
  tabs: BrowserTab[];
  /** The oldest first. */
  blocked: BlockedOrigin[];
  /** Origins that are granted until the agent stops. */
  once: string[];
  takenOver: boolean;
}

export interface BrowserFrame {
  /** Rises with each frame. */
  serial: number;
  /** A JPEG in base64. */
  data: string;
  /** Of the page, in the CSS pixels that the owner's input uses. The picture may be smaller. */
  width: number;
  height: number;
}
