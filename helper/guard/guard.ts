/** The safety guard: a pure function from the facts read just before acting to a verdict. */
import { hasConsequence } from "../../lib/core/sheets/consequence/match.ts";
import type { RefusalCode } from "../../lib/features/computer/refusals.ts";
import type { App, SystemName } from "../desktop/desktop.ts";
import { type Chord, chordText } from "../keys.ts";
import { isNeverGrantable } from "./never_apps.ts";
import { isNeverPosted } from "./never_keys.ts";

export type Action =
  /** Only to see, or to be let in before anything else is read. */
  | { kind: "look" | "scroll" }
  /** `plain` is one left click, which at most puts the focus in a field. */
  | { kind: "click"; plain: boolean }
  | { kind: "drag" }
  /** Text that goes in through accessibility. */
  | { kind: "write" }
  | { kind: "keys"; chord: Chord };

/** What the action would reach. */
export interface Target {
  /** Tells it from any other, and from itself with other labels. */
  identity: string;
  /** Of every control that the action may set off. */
  labels: string[];
  secure: boolean;
  terminal: boolean;
  /** It is a Paste command, and a secure field may have the focus. */
  pastesIntoSecure: boolean;
  /** It may also reach something that the app does not describe. */
  isUnknown: boolean;
}

export interface Facts {
  system: SystemName;
  isOn: boolean;
  isStopped: boolean;
  app: App;
  isGranted: boolean;
  secureInput: boolean;
  /** Another window would get the click, or the key. */
  obstacle: "covered" | "unfocused" | null;
  /** Null before anything has been read. */
  target: Target | null;
  /** The owner has let the agent act where this app does not say what is there. */
  mayActBlind: boolean;
  /** The identity of the target that the owner has just allowed this action on. */
  approved: string | null;
}

type Verdict =
  | { is: "allow" }
  /** A null label asks about acting blind. */
  | { is: "ask"; label: string | null }
  | { is: "refuse"; code: RefusalCode };

/** These only leave a field or a dialog. */
const LEAVING = ["tab", "shift+tab", "escape"];

export function guard(action: Action, facts: Facts): Verdict {
  const code = refusalFor(action, facts);
  if (code) return { is: "refuse", code };
  const { target, approved } = facts;
  if (approved !== null) {
    return approved === target?.identity
      ? { is: "allow" }
      : { is: "refuse", code: "computer-changed" };
  }
  const isHarmless = action.kind === "look" || action.kind === "scroll" ||
    (action.kind === "keys" && LEAVING.includes(chordText(action.chord)));
  if (isHarmless) return { is: "allow" };
  const label = target?.labels.find(hasConsequence);
  if (label !== undefined) return { is: "ask", label };
  const isKnown = target !== null && !target.isUnknown;
  return isKnown || facts.mayActBlind ? { is: "allow" } : { is: "ask", label: null };
}

function refusalFor(action: Action, facts: Facts): RefusalCode | null {
  const { target } = facts;
  if (!facts.isOn) return "computer-off";
  if (facts.isStopped) return "computer-stopped";
  if (isNeverGrantable(facts.app)) return "computer-never-app";
  if (!facts.isGranted) return "computer-not-granted";
  if (action.kind === "keys" && isNeverPosted(facts.system, action.chord)) {
    return "computer-never-keys";
  }
  if (facts.obstacle) {
    return facts.obstacle === "covered" ? "computer-covered" : "computer-no-focus";
  }
  if (target?.terminal) return "computer-never-app";
  return target?.pastesIntoSecure || entersSecret(action, facts) ? "computer-secure" : null;
}

function entersSecret(action: Action, { target, secureInput }: Facts): boolean {
  const secure = target?.secure ?? false;
  switch (action.kind) {
    case "keys":
      return (secure || secureInput) && ![...LEAVING, "return"].includes(chordText(action.chord));
    case "write":
      return secure || secureInput;
    // A field's own menu can paste, and text can be dropped on it.
    case "click":
      return secure && !action.plain;
    case "drag":
      return secure;
    default:
      return false;
  }
}
