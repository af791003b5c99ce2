import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Agent } from "../../lib/apps/daemon/api.ts";
import { MAX_TITLE_LENGTH } from "../../lib/base/limits.ts";
import { call, sentence } from "../link/daemon.ts";
import { closeOverlay } from "../model/navigation.ts";
import { Dialog } from "../parts/dialog.tsx";

export function RenameDialog({ agent }: { agent: Agent }): JSX.Element {
  const title = useSignal(agent.title);
  const failure = useSignal("");
  const field = useRef<HTMLInputElement>(null);
  // After the dialog has opened and given it the keyboard, which puts the caret at one end.
  useLayoutEffect(() => field.current!.select(), []);
  const rename = () =>
    call("agent.rename", { id: agent.id, title: title.value.trim() })
      .then(closeOverlay, (error) => failure.value = sentence(error));

  return (
    <Dialog label="Rename agent" onClose={closeOverlay}>
      <form onSubmit={rename}>
        <header class="dialog-header">
          <h2>Rename agent</h2>
        </header>
        <div class="dialog-body">
          <input
            class="field"
            aria-label="Title"
            data-autofocus
            maxLength={MAX_TITLE_LENGTH}
            value={title.value}
            ref={field}
            onInput={(event) => title.value = event.currentTarget.value}
          />
          {failure.value
            ? <p class="failure" role="alert">{failure.value}</p>
            : <p class="muted">The branch and the worktree keep their names.</p>}
        </div>
        <footer class="dialog-footer">
          <button type="button" class="button" onClick={closeOverlay}>Cancel</button>
          <button type="submit" class="button primary" disabled={!title.value.trim()}>
            Rename
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
