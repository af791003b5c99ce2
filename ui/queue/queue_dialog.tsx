import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { call, sentence } from "../link/daemon.ts";
import { closeOverlay, overlay } from "../model/navigation.ts";
import { Dialog } from "../parts/dialog.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { isBlank } from "../prompt/composer.ts";
import { PromptField } from "../prompt/prompt_field.tsx";
import { BLANK, composerFor } from "../prompt/queue_drafts.ts";

const GONE = "That prompt has left the queue meanwhile. You can queue this as a new one.";

/** The queued prompt that the dialog changes. Its draft is kept under the prompt's id. */
const editing = signal<string | null>(null);

export function openQueueDialog(id: string): void {
  editing.value = null;
  overlay.value = { kind: "queue", id };
}

export async function editQueued(id: string, item: string): Promise<void> {
  const found = (await call("queue.list", { id })).find((other) => other.id === item);
  if (!found) return;
  // What cannot be seen must not be released.
  const text = found.isHeld ? visible(found.text) : found.text;
  composerFor(item).edit({ prompt: text });
  editing.value = item;
  overlay.value = { kind: "queue", id };
}

export function QueueDialog({ agent: { id, title, queue } }: { agent: AgentState }): JSX.Element {
  const field = useRef<HTMLTextAreaElement>(null);
  const failure = useSignal<string | null>(null);
  const busy = useSignal(false);
  const composer = composerFor(editing.value ?? id);
  const queued = queue.find((item) => item.id === editing.value);
  const label = queued ? "Edit a queued prompt" : "Queue a prompt";

  const send = async () => {
    if (busy.value || isBlank(composer.read())) return;
    const { prompt: text, attachments } = composer.read();
    const shown = overlay.value;
    busy.value = true;
    try {
      if (queued) await call("queue.edit", { id, item: queued.id, text, attachments });
      else await call("queue.add", { id, text, attachments });
      composer.edit(BLANK);
      if (overlay.value === shown) closeOverlay();
    } catch (error) {
      failure.value = sentence(error);
    }
    busy.value = false;
  };
  const submit = () => composer.whenReady(send);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.target !== field.current) return;
    if (event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) submit();
  };

  return (
    <Dialog label={label} class="queue-dialog" onClose={closeOverlay} onKeyDown={onKeyDown}>
      <header class="dialog-header">
        <h2>{label}</h2>
        <IconButton icon="close" label="Close" onClick={closeOverlay} />
      </header>
      <div class="dialog-body">
        <PromptField
          {...{ composer, field }}
          filesOf={{ id }}
          placeholder="What should it do next?"
          autofocus
          readOnly={busy.value}
        />
        {queued?.isHeld && <p class="muted">{queued.waitsFor}</p>}
        {editing.value && !queued && !busy.value && <p role="alert">{GONE}</p>}
        {failure.value && <p class="failure" role="alert">{failure.value}</p>}
      </div>
      <footer class="dialog-footer">
        <p class="spacer clip faint">Goes when the agent is free: {visible(title)}</p>
        <button
          type="button"
          class="button primary"
          aria-disabled={busy.value || isBlank(composer.read())}
          onClick={submit}
        >
          {!queued ? "Queue" : queued.isHeld ? "Release" : "Save"} <kbd aria-hidden="true">↵</kbd>
        </button>
      </footer>
    </Dialog>
  );
}
