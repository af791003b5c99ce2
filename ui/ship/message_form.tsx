import { signal, useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import type { Agent } from "../../lib/apps/daemon/api.ts";
import { MAX_DESCRIPTION_LENGTH, MAX_TITLE_LENGTH } from "../../lib/base/limits.ts";
import { sentence, wasDeclined } from "../link/daemon.ts";
import { busy, whileBusy } from "../model/busy.ts";
import { closeOverlay, overlay } from "../model/navigation.ts";
import { warn } from "../model/toasts.ts";
import { Dialog, submitOnEnter } from "../parts/dialog.tsx";
import { IconButton } from "../parts/icon_button.tsx";

export interface Message {
  title: string;
  body: string;
}

interface Props {
  agent: Agent;
  heading: string;
  /** Without `body`, the form has no fields, and submits the suggested title. */
  labels: { title: string; body?: string; busy: string };
  /** What the fields hold until the user types in them. */
  suggested: Message;
  /** Why it cannot be submitted. */
  obstacle?: string;
  submit(message: Message): Promise<unknown>;
  children: ComponentChildren;
}

/** By form and agent. What was typed is kept until it has been used. */
const drafts = signal<Record<string, Partial<Message> | undefined>>({});

/** The title and body of a commit or a pull request. The daemon's sheet opens on top of it. */
export function MessageForm(props: Props): JSX.Element {
  const { agent, heading, labels, obstacle } = props;
  const key = `${labels.title} ${agent.id}`;
  const current = () => ({ ...props.suggested, ...drafts.value[key] });
  const { title, body } = current();
  const failure = useSignal<string | null>(null);
  const isBusy = busy.value[agent.id] === labels.busy;
  const edit = (change: Partial<Message>) =>
    drafts.value = { ...drafts.value, [key]: { ...drafts.value[key], ...change } };

  const submit = async () => {
    const [form, message] = [overlay.value, current()];
    if (isBusy || obstacle || !message.title.trim()) return;
    failure.value = null;
    try {
      if (!await whileBusy(agent.id, labels.busy, () => props.submit(message))) return;
      drafts.value = { ...drafts.value, [key]: undefined };
      const shown = overlay.value;
      if (shown?.kind === form?.kind && shown?.id === agent.id) {
        closeOverlay();
      }
    } catch (error) {
      if (wasDeclined(error)) return;
      if (overlay.value === form) failure.value = sentence(error);
      else warn(sentence(error));
    }
  };

  return (
    <Dialog label={heading} class="ship" onClose={closeOverlay} onKeyDown={submitOnEnter(submit)}>
      <header class="dialog-header">
        <h2>{heading}</h2>
        <IconButton icon="close" label="Close" onClick={closeOverlay} />
      </header>
      <div class="dialog-body">
        {labels.body && (
          <div class="labelled">
            <label for="ship-title">{labels.title}</label>
            <input
              id="ship-title"
              class="field"
              data-autofocus
              maxLength={MAX_TITLE_LENGTH}
              readOnly={isBusy}
              value={title}
              onFocus={(event) => drafts.value[key] || event.currentTarget.select()}
              onInput={(event) =>
                edit({ title: event.currentTarget.value })}
            />
          </div>
        )}
        {labels.body && (
          <div class="labelled">
            <label for="ship-body">{labels.body}</label>
            <textarea
              id="ship-body"
              class="field"
              placeholder="Optional"
              maxLength={MAX_DESCRIPTION_LENGTH - MAX_TITLE_LENGTH - 2}
              readOnly={isBusy}
              value={body}
              onInput={(event) => edit({ body: event.currentTarget.value })}
            />
          </div>
        )}
        {props.children}
        {(failure.value ?? obstacle) && (
          <p class="failure" role="alert">{failure.value ?? obstacle}</p>
        )}
      </div>
      <footer class="dialog-footer">
        <p class="spacer faint">Next, Pond shows exactly what it will do.</p>
        <button
          type="button"
          class="button primary"
          data-autofocus={labels.body ? undefined : true}
          aria-disabled={isBusy || obstacle !== undefined || !title.trim()}
          onClick={submit}
        >
          {isBusy ? labels.busy : "Continue"} <kbd aria-hidden="true">↵</kbd>
        </button>
      </footer>
    </Dialog>
  );
}
