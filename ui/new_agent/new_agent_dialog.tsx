import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { MAX_TITLE_LENGTH } from "../../lib/base/limits.ts";
import { closeOverlay } from "../model/navigation.ts";
import { state } from "../model/state.ts";
import { expandHome } from "../model/words.ts";
import { Chord } from "../parts/chord.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { RepositoryField } from "../parts/repository_field.tsx";
import { PromptField } from "../prompt/prompt_field.tsx";
import { ChoicesField } from "./choices_field.tsx";
import {
  awaited,
  draft,
  edit,
  formComposer,
  formFailure,
  launches,
  start,
  startedCount,
  stopWaiting,
} from "./launches.ts";
import { SetupOffer } from "./setup_offer.tsx";
import { SourceChoice, SourceField } from "./source_field.tsx";

export function NewAgentDialog(): JSX.Element {
  const promptField = useRef<HTMLTextAreaElement>(null);
  const { repo, title } = draft.value;
  const busy = awaited.value !== null;
  const toPrompt = () => promptField.current!.focus();
  useLayoutEffect(() => stopWaiting, []);

  const startAnother = () => {
    start({ another: true });
    toPrompt();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.target instanceof HTMLButtonElement) return;
    const another = event.ctrlKey || event.metaKey;
    if (!another && (event.shiftKey || event.altKey)) return;
    event.preventDefault();
    if (event.repeat) return;
    if (another) startAnother();
    else start({ another: false });
  };

  return (
    <Dialog label="New agent" class="new-agent" onClose={closeOverlay} onKeyDown={onKeyDown}>
      <header class="dialog-header">
        <h2>New agent</h2>
        <IconButton icon="close" label="Close" onClick={closeOverlay} />
      </header>
      <div class="dialog-body">
        <RepositoryField
          label="Repository"
          value={repo}
          withProjects
          autofocus={!repo}
          onChange={(repo) => edit({ repo })}
          onDone={toPrompt}
        />
        <PromptField
          composer={formComposer}
          field={promptField}
          filesOf={{ repo: expandHome(repo.trim(), state.value.userHome) }}
          placeholder="What should this agent do?"
          autofocus={Boolean(repo)}
          readOnly={busy}
        />
        <ChoicesField />
        <SourceChoice />
        <div class="new-agent-options">
          <div class="labelled">
            <label for="new-title">Title</label>
            <input
              id="new-title"
              class="field"
              placeholder="Taken from the prompt"
              maxLength={MAX_TITLE_LENGTH}
              readOnly={busy}
              value={title}
              onInput={(event) => edit({ title: event.currentTarget.value })}
            />
          </div>
          <SourceField onDone={toPrompt} />
        </div>
        <SetupOffer />
      </div>
      {formFailure.value && <p class="failure" role="alert">{formFailure.value}</p>}
      <footer class="dialog-footer">
        <p class="spacer faint" role="status">{tally()}</p>
        <button type="button" class="button" aria-disabled={busy} onClick={startAnother}>
          Start and add another <Chord of="Enter" />
        </button>
        <button
          type="button"
          class="button primary"
          aria-disabled={busy}
          onClick={() => start({ another: false })}
        >
          {busy ? "Starting…" : "Start"} <kbd aria-hidden="true">↵</kbd>
        </button>
      </footer>
    </Dialog>
  );
}

function tally(): string {
  const others = launches.value.filter((launch) => launch !== awaited.value);
  const failed = others.filter((launch) => launch.failure !== null).length;
  return Object.entries({ started: startedCount.value, starting: others.length - failed, failed })
    .filter(([, count]) => count > 0)
    .map(([word, count]) => `${count} ${word}`)
    .join(", ");
}
