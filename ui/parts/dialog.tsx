import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isComposing } from "./keystroke.ts";

interface Props {
  label: string;
  class?: string;
  /** A click outside does not close it. */
  insistent?: boolean;
  onClose(): void;
  onKeyDown?(event: KeyboardEvent): void;
  children: ComponentChildren;
}

/** A modal dialog, open while it is rendered. The child with `data-autofocus` gets the keyboard. */
export function Dialog(props: Props): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const dialog = element.current!;
    dialog.showModal();
    dialog.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    // The keys of the dialog on top work wherever the focus has ended up.
    const onKeyDown = (event: KeyboardEvent) => {
      const onTop = [...document.querySelectorAll("dialog")].at(-1) === dialog;
      if (!onTop || event.defaultPrevented || isComposing(event)) return;
      if (event.key !== "Escape") return latest.current.onKeyDown?.(event);
      event.preventDefault();
      if (!event.repeat) latest.current.onClose();
    };
    addEventListener("keydown", onKeyDown);
    return () => {
      removeEventListener("keydown", onKeyDown);
      dialog.close();
    };
  }, []);

  return (
    <dialog
      ref={element}
      class={`dialog ${props.class ?? ""}`}
      aria-label={props.label}
      onCancel={(event) => event.preventDefault()}
      onMouseDown={(event) => {
        if (event.target !== element.current) return;
        event.preventDefault();
        if (!props.insistent) props.onClose();
      }}
    >
      <div class="dialog-content">{props.children}</div>
    </dialog>
  );
}

/** A form's key handler: Enter submits from a one-line field, and with Ctrl or Cmd from anywhere. */
export function submitOnEnter(submit: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    const submits = event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey;
    if (event.key !== "Enter" || !submits) return;
    event.preventDefault();
    if (!event.repeat) submit();
  };
}
