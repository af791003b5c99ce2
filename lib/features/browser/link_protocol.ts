/** The calls between the daemon and the browser service. */
import type { BrowserAction, OwnerInput } from "./actions.ts";
import type { BrowserFrame, BrowserResult, BrowserTab } from "./api.ts";
import type { OriginVerdict } from "./origin_guard.ts";
import { REFUSALS } from "./refusals.ts";

/** Raise `protocol` with any change here or in actions.ts: an old daemon may start a new service. */
export const LINK = { protocol: 2, lost: REFUSALS["browser-lost"] };

/** `context` names one browser context of one agent, and is never used again after `close`. */
type In<Args = unknown> = { context: number } & Args;

export interface ServiceCalls {
  start(args: { chrome: string; folder: string }): Promise<void>;
  open(args: In): Promise<void>;
  close(args: In): Promise<void>;
  /** The daemon has checked and completed the action's address and paths. */
  act(args: In<{ action: BrowserAction }>): Promise<BrowserResult>;
  /** Stops the running action before its next step. */
  cancel(args: In): void;
  /** Cuts off whatever rests on a grant that is not among these. */
  keep(args: In<{ granted: string[] }>): Promise<void>;
  takeOver(args: In<{ takenOver: boolean }>): void;
  input(args: In<{ input: OwnerInput }>): Promise<void>;
  frame(args: In<{ after: number }>): Promise<BrowserFrame | null>;
}

export interface Confirmation {
  origin: string;
  label: string;
  crop?: string;
}

export interface DaemonCalls {
  /** Before each connection, and again with `resolved` after a "resolve" verdict. */
  admit(args: In<{ origin: string; resolved?: string[] }>): OriginVerdict;
  /** Rejects unless the owner allows it. */
  confirm(args: In<Confirmation>): Promise<void>;
  tabs(args: In<{ tabs: BrowserTab[] }>): void;
}
