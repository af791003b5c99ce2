import type { JSX } from "preact";
import type { Action } from "../model/action.ts";
import { isMac } from "../model/state.ts";
import { chordLabel } from "./shortcuts.ts";

export function Chord({ of }: { of: string }): JSX.Element {
  return <kbd aria-hidden="true">{chordLabel(of, isMac.value)}</kbd>;
}

export function Shortcut({ action: { chord, key } }: { action: Action }): JSX.Element | null {
  if (chord) return <Chord of={chord} />;
  if (!key) return null;
  const label = key.length > 1 ? key : key.replace(/[A-Z]/, "⇧ $&").toUpperCase();
  return <kbd aria-hidden="true">{label}</kbd>;
}
