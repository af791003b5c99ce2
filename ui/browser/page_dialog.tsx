import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { BrowserTab } from "../../lib/features/browser/api.ts";
import { MAX_TEXT_LENGTH } from "../../lib/features/browser/limits.ts";
import { isComposing } from "../parts/keystroke.ts";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { sendInput } from "./take_over.ts";

interface Props {
  id: string;
  dialog: NonNullable<BrowserTab["dialog"]>;
  takenOver: boolean;
}

/** A page's alert, confirm or prompt, which its picture leaves out. It must not pass for a sheet. */
export function PageDialog({ id, dialog: { kind, message }, takenOver }: Props): JSX.Element {
  const form = useRef<HTMLFormElement>(null);
  const field = useRef<HTMLInputElement>(null);
  // Not a button, which a key meant for the page would press.
  usePageFocus(() => takenOver && (field.current ?? form.current)?.focus());
  const answer = (accept: boolean) =>
    sendInput(id, { input: "dialog", accept, text: field.current?.value });

  return (
    <form
      ref={form}
      class="page-dialog floating"
      aria-label="The page's dialog"
      tabIndex={-1}
      onSubmit={() => answer(true)}
      onKeyDown={(event) => {
        if (takenOver && event.key === "Escape" && !isComposing(event)) answer(false);
      }}
    >
      <h2 class="faint">The page {kind === "alert" ? "says" : "asks"}</h2>
      <p tabIndex={0}>{message}</p>
      {takenOver && kind === "prompt" && (
        <input ref={field} class="field" aria-label="Your answer" maxLength={MAX_TEXT_LENGTH} />
      )}
      <footer class="faint">
        {!takenOver && "The agent can answer this. To answer it yourself, take over."}
        {takenOver && kind !== "alert" && (
          <button
            type="button"
            class="button"
            onClick={() => answer(false)}
          >
            Cancel
          </button>
        )}
        {takenOver && <button type="submit" class="button">OK</button>}
      </footer>
    </form>
  );
}
