/** The parts of an action, as `perform` takes them. */
import type { Input, Window } from "../desktop/desktop.ts";
import type { Action, Facts } from "../guard/guard.ts";
import type { Reach } from "../guard/labels.ts";

/** What a step would do at this moment. */
export interface Reading {
  window: Window;
  reach: Reach;
  /** What `act` posts, if that is all it does. */
  input?: Input;
  /** Asked last of all, with no wait between it and `act`. */
  obstacle?(): Facts["obstacle"] | Promise<Facts["obstacle"]>;
  /** False if it could not be done this way. */
  act(): unknown;
  /** How many of the steps after it `act` has also done. */
  ahead?(): number;
  /** Waits for the effect, with the window still in front. False if there was none. */
  after?(): unknown;
}

export interface Step {
  action: Action;
  read(): Promise<Reading>;
  /** The identity of the one target that it may reach, with no question. */
  approved?: string;
}

export interface Plan {
  window: Window;
  steps: Step[];
  /** Set for steps that need the window in front. */
  foreground?: { movesPointer: boolean };
}
