import type { JSX } from "preact";
import { chordLabel } from "../actions/shortcuts.ts";
import { isMac } from "../model/state.ts";

export function Chord({ of }: { of: string }): JSX.Element {
  return <kbd aria-hidden="true">{chordLabel(of, isMac.value)}</kbd>;
}
