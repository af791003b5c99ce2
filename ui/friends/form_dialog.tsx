import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { sentence, wasDeclined } from "../link/daemon.ts";
import { closeOverlay, overlay } from "../model/navigation.ts";
import { warn } from "../model/toasts.ts";
import { Dialog, submitOnEnter } from "../parts/dialog.tsx";
import { IconButton } from "../parts/icon_button.tsx";

interface Props {
  heading: string;
  verb: string;
  /** What happens next. */
  footnote: string;
  /** Asked at the moment of submitting, which can come before the last keystroke is drawn. */
  isReady(): boolean;
  submit(): Promise<unknown>;
  children: ComponentChildren;
}

/** Closes once `submit` has succeeded. After a failure or a no, it stays with what was typed. */
export function FormDialog(props: Props): JSX.Element {
  const failure = useSignal<string | null>(null);
  const isBusy = useSignal(false);

  const submit = async () => {
    if (isBusy.value || !props.isReady()) return;
    const form = overlay.value;
    [isBusy.value, failure.value] = [true, null];
    try {
      await props.submit();
      if (overlay.value === form) closeOverlay();
    } catch (error) {
      if (wasDeclined(error)) return;
      if (overlay.value === form) failure.value = sentence(error);
      else warn(sentence(error));
    } finally {
      isBusy.value = false;
    }
  };

  return (
    <Dialog
      label={props.heading}
      class="friends-form"
      onClose={closeOverlay}
      onKeyDown={submitOnEnter(submit)}
    >
      <header class="dialog-header">
        <h2 class="clip">{props.heading}</h2>
        <IconButton icon="close" label="Close" onClick={closeOverlay} />
      </header>
      <div class="dialog-body">
        {props.children}
        {failure.value && <p class="failure" role="alert">{failure.value}</p>}
      </div>
      <footer class="dialog-footer">
        <p class="spacer faint">{props.footnote}</p>
        <button
          type="button"
          class="button primary"
          aria-disabled={isBusy.value || !props.isReady()}
          onClick={submit}
        >
          {props.verb}
        </button>
      </footer>
    </Dialog>
  );
}
