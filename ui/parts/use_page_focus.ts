import { createContext } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import { focusRequests, overlay } from "../model/navigation.ts";
import { shownSheet } from "../model/sheets.ts";

/** False inside a pane while another has the keyboard. */
export const IsActivePane = createContext(true);

/**
 * Calls `focus` when the component or a new `subject` appears, when the user goes to it, and when
 * a dialog closes. A pane that is not the active one is passed over.
 */
export function usePageFocus(focus: () => void, subject?: string): void {
  const isActive = useContext(IsActivePane);
  const covered = overlay.value !== null || shownSheet.value !== undefined;
  useLayoutEffect(() => {
    // A dialog that is closing holds the keyboard until this render is over.
    if (!covered && isActive) queueMicrotask(focus);
  }, [covered, focusRequests.value, subject]);
}
