import { onHost } from "../link/host.ts";
import type { Action } from "../model/action.ts";
import { closeOverlay, overlay, showAgent } from "../model/navigation.ts";
import { shownSheet } from "../model/sheets.ts";
import { agents, isLost, isMac } from "../model/state.ts";
import { chordOf } from "../parts/shortcuts.ts";
import { currentActions } from "./actions.ts";

/** In a text field these chords edit or move the caret. */
const EDITING_CHORDS = ["ArrowUp", "ArrowDown", "a", "c", "v"];

/** Runs the action for each chord and menu item. A sheet, while it shows, is the only thing. */
export function listenForKeys(): void {
  addEventListener("keydown", (event) => {
    const chord = event.isComposing ? null : chordOf(event, isMac.value);
    if (chord === null || (EDITING_CHORDS.includes(chord) && inTextField(event.target))) return;
    const action = actionFor(chord);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    run(action);
  }, true);

  onHost("menu", ({ action: id }) => {
    const action = currentActions().find((action) => action.id === id);
    if (action) run(action);
  });
}

function actionFor(chord: string): Pick<Action, "id" | "run"> | undefined {
  const numbered = /^[1-9]$/.test(chord) && agents.value[Number(chord) - 1];
  if (numbered) return { id: "agent", run: () => showAgent(numbered.id) };
  return currentActions().find((action) => action.chord === chord);
}

function run(action: Pick<Action, "id" | "run">): void {
  if (shownSheet.value || isLost.value) return;
  const closesPalette = action.id === "palette" && overlay.value?.kind === "palette";
  closeOverlay();
  if (!closesPalette) action.run();
}

/** A terminal's own field is in its shadow tree, and is never the target. */
function inTextField(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("input, textarea");
}
