/** Turns what an agent CLI reports, its hooks and its screen into one status. */
import type { Status } from "./views.ts";

/** A CLI reports its state with this OSC, once the terminal has answered "?" with the same. */
export const STATUS_OSC = 7501;

/** What a CLI's screen shows. "other" is a dialog, a menu or anything not recognised. */
export type Showing =
  | { input: "empty" | "draft"; busy: boolean }
  | { input: "other" | "blank" };

export interface StatusAndReason {
  status: Status;
  /** Never the CLI's own words: they come from the terminal, and reasons are stored. */
  reason: string | null;
}

const STARTING: StatusAndReason = { status: "starting", reason: null };
export const WORKING: StatusAndReason = { status: "working", reason: null };
export const IDLE: StatusAndReason = { status: "idle", reason: null };
export const LEFT_RUNNING: StatusAndReason = {
  status: "idle",
  reason: "A server that it started still runs in the background.",
};
export const API_ERROR: StatusAndReason = {
  status: "failed",
  reason: "Its last request failed. Read the error in its terminal, then send another prompt.",
};
export const LIMITED: StatusAndReason = {
  status: "failed",
  reason: "It hit a usage limit. Send another prompt once the limit has reset.",
};
const needsYou = (reason: string): StatusAndReason => ({ status: "needs-you", reason });
export const TRUST = needsYou("It asks whether you trust this folder.");
export const PERMISSION = needsYou("It asks for permission.");
export const QUESTION = needsYou("It has a question for you.");
export const DIALOG = needsYou("It is waiting for you in its terminal.");

/** The state that a report gives in the fields that all CLIs share. */
export function reportedState(fields: URLSearchParams): StatusAndReason | undefined {
  switch (fields.get("state")) {
    case "working":
      return WORKING;
    case "idle":
    case "done":
      return IDLE;
    case "error":
      return API_ERROR;
    case "blocked": {
      const kind = fields.get("kind");
      return kind === "permission" ? PERMISSION : kind === "question" ? QUESTION : DIALOG;
    }
  }
}

export interface Report {
  state: StatusAndReason;
  /** A turn has ended. */
  isDone: boolean;
  /** It has answered, and counts as working only for commands that it left in the background. */
  awaitsCommands?: true;
  /** The CLI's words for what it asks, or why it failed. Terminal output, so never stored. */
  says?: string;
}

export type Sign =
  | ({ from: "report" } & Report)
  /** Without a status it only says that the screen is worth a look. */
  | { from: "hook"; state?: StatusAndReason }
  /** The screen once it has come to rest. */
  | { from: "screen"; showing: Showing };

export interface Tracker {
  state: StatusAndReason;
  /** Reports are complete and in order, so after the first, hooks and the screen add nothing. */
  hasReported: boolean;
  /** It is idle for a moment before it takes up its first prompt, which must not look like done. */
  awaitsPrompt: boolean;
}

export function startTracking(hasPrompt: boolean): Tracker {
  return { state: STARTING, hasReported: false, awaitsPrompt: hasPrompt };
}

export function track(tracker: Tracker, sign: Sign): Tracker {
  if (sign.from === "report") {
    const awaitsPrompt = tracker.awaitsPrompt && !sign.isDone;
    return advance({ ...tracker, hasReported: true, awaitsPrompt }, sign.state);
  }
  if (tracker.hasReported) return tracker;
  if (sign.from === "screen") return advance(tracker, shown(sign.showing, tracker.state));
  return sign.state ? advance({ ...tracker, awaitsPrompt: false }, sign.state) : tracker;
}

/** For when the first prompt never starts a turn, as when a hook of the user's blocks it. */
export function stopAwaitingPrompt(tracker: Tracker): Tracker {
  const state = tracker.state === STARTING ? IDLE : tracker.state;
  return { ...tracker, state, awaitsPrompt: false };
}

function advance(tracker: Tracker, state: StatusAndReason): Tracker {
  if (!tracker.awaitsPrompt) return { ...tracker, state };
  if (state === IDLE) return { ...tracker, state: STARTING };
  return { ...tracker, state, awaitsPrompt: state !== WORKING && state.status !== "failed" };
}

function shown(showing: Showing, before: StatusAndReason): StatusAndReason {
  if (showing.input === "blank") return before;
  if (!("busy" in showing)) return before.status === "needs-you" ? before : DIALOG;
  if (showing.busy) return WORKING;
  return before.status === "failed" ? before : IDLE;
}
