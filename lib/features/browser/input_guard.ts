/** Decides whether an agent's click, key or text may reach a page. */
import { hasConsequence } from "../../core/sheets/consequence/match.ts";
import type { Chord } from "./keys.ts";
import { isLocalhost, webAddress } from "./origin.ts";
import type { RefusalCode } from "./refusals.ts";

export type Gesture = { kind: "click" } | { kind: "text" } | ({ kind: "key" } & Chord);

/** The element that a gesture would land on. */
export interface TargetFacts {
  away: boolean;
  isPassword: boolean;
  takesText: boolean;
  /** What it and the controls around it are called. */
  labels: string[];
  /** What the buttons are called that Enter in it may press. */
  submitLabels: string[];
  /** What the options are called that a key may choose, in a list or a group of radio buttons. */
  choiceLabels: string[];
}

type InputVerdict = "allow" | { ask: string } | { refuse: RefusalCode };

/** `addresses` are a frame's and then its ancestors'. Whatever is not clearly localhost is away. */
export function isAway(addresses: string[]): boolean {
  return addresses.some((address, index) => {
    const url = webAddress(address.replace(/^blob:/, ""));
    if (url) return !isLocalhost(url);
    return index === addresses.length - 1 || !/^(about:|data:|$)/.test(address);
  });
}

/** All agents' pages share one clipboard, so it is refused on localhost too. */
export function usesClipboard({ modifiers, key }: Chord): boolean {
  if (key === "Delete") return modifiers.includes("Shift");
  return /^[cvx]$/i.test(key) && (modifiers.includes("Control") || modifiers.includes("Meta"));
}

export function judgeInput(gesture: Gesture, target: TargetFacts): InputVerdict {
  const key = gesture.kind === "key" ? gesture.key : null;
  if (gesture.kind === "key" && usesClipboard(gesture)) return { refuse: "browser-clipboard" };
  if (!target.away) return "allow";
  const leavesAlone = gesture.kind === "click" || key === "Tab" || key === "Escape";
  if (target.isPassword && !leavesAlone) return { refuse: "browser-password" };
  const label = labelsInPlay(gesture, target).find(hasConsequence);
  return label === undefined ? "allow" : { ask: label };
}

function labelsInPlay(gesture: Gesture, target: TargetFacts): string[] {
  const key = gesture.kind === "key" ? gesture.key : null;
  if (key === "Enter") return [...target.labels, ...target.submitLabels];
  if (target.takesText) return [];
  if (key === "Delete") return ["The Delete key"];
  if (gesture.kind === "click" || key === "Space") return target.labels;
  return key === null || key === "Tab" || key === "Escape" ? [] : target.choiceLabels;
}
