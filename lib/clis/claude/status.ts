/** Turns what Claude Code reports, its hooks and its screen into one status. */
import { Buffer } from "node:buffer";
import type { Status } from "../../apps/daemon/api.ts";
import type { Showing } from "./screen.ts";

/** Claude Code reports its state with this OSC, once the terminal has answered "?" with the same. */
export const STATUS_OSC = 7501;

export interface Standing {
  status: Status;
  /** Never Claude Code's own words: they come from the terminal, and reasons are stored. */
  reason: string | null;
}

const STARTING: Standing = { status: "starting", reason: null };
const WORKING: Standing = { status: "working", reason: null };
const IDLE: Standing = { status: "idle", reason: null };
const API_ERROR: Standing = {
  status: "failed",
  reason: "Its last request failed. Read the error in its terminal, then send another prompt.",
};
const needsYou = (reason: string): Standing => ({ status: "needs-you", reason });
const TRUST = needsYou("It asks whether you trust this folder.");
const PERMISSION = needsYou("It asks for permission.");
const QUESTION = needsYou("It has a question for you.");
const DIALOG = needsYou("It is waiting for you in its terminal.");

export type Sign =
  | { from: "report"; payload: string }
  | { from: "hook"; event: string; backgroundTasks?: number }
  /** The screen once it has come to rest. */
  | { from: "screen"; showing: Showing };

export interface Tracker {
  standing: Standing;
  /** Reports are complete and in order, so after the first, hooks and the screen add nothing. */
  hasReported: boolean;
  /** It is idle for a moment before it takes up its first prompt, which must not look like done. */
  awaitsPrompt: boolean;
}

export function startTracking(hasPrompt: boolean): Tracker {
  return { standing: STARTING, hasReported: false, awaitsPrompt: hasPrompt };
}

export function track(tracker: Tracker, sign: Sign): Tracker {
  if (sign.from === "report") {
    const fields = new URLSearchParams(sign.payload.replaceAll("+", "%2B").replaceAll(":", "&"));
    const standing = fields.has("id") ? undefined : reported(fields);
    if (!standing) return tracker;
    const awaitsPrompt = tracker.awaitsPrompt && fields.get("state") !== "done";
    return advance({ ...tracker, hasReported: true, awaitsPrompt }, standing);
  }
  if (tracker.hasReported) return tracker;
  if (sign.from === "screen") return advance(tracker, shown(sign.showing, tracker.standing));
  const standing = {
    UserPromptSubmit: WORKING,
    PermissionRequest: PERMISSION,
    StopFailure: API_ERROR,
    Stop: sign.backgroundTasks ? WORKING : IDLE,
  }[sign.event];
  return standing?.status ? advance({ ...tracker, awaitsPrompt: false }, standing) : tracker;
}

/** For when the first prompt never starts a turn, as when a hook of the user's blocks it. */
export function stopAwaitingPrompt(tracker: Tracker): Tracker {
  const standing = tracker.standing === STARTING ? IDLE : tracker.standing;
  return { ...tracker, standing, awaitsPrompt: false };
}

function advance(tracker: Tracker, standing: Standing): Tracker {
  if (!tracker.awaitsPrompt) return { ...tracker, standing };
  if (standing === IDLE) return { ...tracker, standing: STARTING };
  return { ...tracker, standing, awaitsPrompt: standing !== WORKING && standing !== API_ERROR };
}

function reported(fields: URLSearchParams): Standing | undefined {
  switch (fields.get("state")) {
    case "working":
      return WORKING;
    case "idle":
    case "done":
      return IDLE;
    case "error":
      return API_ERROR;
    case "blocked": {
      const message = Buffer.from(fields.get("msg") ?? "", "base64").toString();
      if (message.startsWith("trust this folder")) return TRUST;
      const kind = fields.get("kind");
      return kind === "permission" ? PERMISSION : kind === "question" ? QUESTION : DIALOG;
    }
  }
}

function shown(showing: Showing, before: Standing): Standing {
  if (showing.input === "blank") return before;
  if (!("busy" in showing)) return before.status === "needs-you" ? before : DIALOG;
  if (showing.busy) return WORKING;
  return before === API_ERROR ? before : IDLE;
}
