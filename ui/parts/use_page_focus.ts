import { useLayoutEffect } from "preact/hooks";
import { focusRequests, overlay } from "../model/navigation.ts";
import { shownSheet } from "../model/sheets.ts";

/**
 * Calls `focus` when the component or a new `subject` appears, when the user goes to it, and when
 * a dialog closes.
 */
export function usePageFocus(focus: () => void, subject?: string): void {
  const covered = overlay.value !== null || shownSheet.value !== undefined;
  useLayoutEffect(() => {
    // A dialog that is closing holds the keyboard until this render is over.
    if (!covered) queueMicrotask(focus);
  }, [covered, focusRequests.value, subject]);
}
