import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Agent } from "../../lib/apps/daemon/api.ts";
import { MAX_REF_LENGTH } from "../../lib/base/limits.ts";
import { call, sentence } from "../link/daemon.ts";
import { closeOverlay } from "../model/navigation.ts";
import { Dialog } from "../parts/dialog.tsx";

export function BranchDialog({ agent }: { agent: Agent }): JSX.Element {
  const name = useSignal(agent.branch);
  const failure = useSignal("");
  const rename = (event: Event) => {
    event.preventDefault();
    call("ship.rename", { id: agent.id, name: name.value.trim() })
      .then(closeOverlay, (error) => failure.value = sentence(error));
  };
  return (
    <Dialog label="Rename branch" onClose={closeOverlay}>
      <form onSubmit={rename}>
        <header class="dialog-header">
          <h2>Rename branch</h2>
        </header>
        <div class="dialog-body">
          <input
            class="field"
            aria-label="Branch"
            data-autofocus
            spellcheck={false}
            maxLength={MAX_REF_LENGTH}
            value={name.value}
            onFocus={(event) => event.currentTarget.select()}
            onInput={(event) => name.value = event.currentTarget.value}
          />
          {failure.value
            ? <p class="failure" role="alert">{failure.value}</p>
            : <p class="muted">A copy that was pushed keeps the old name on the remote.</p>}
        </div>
        <footer class="dialog-footer">
          <button type="button" class="button" onClick={closeOverlay}>Cancel</button>
          <button type="submit" class="button primary" disabled={!name.value.trim()}>Rename</button>
        </footer>
      </form>
    </Dialog>
  );
}
