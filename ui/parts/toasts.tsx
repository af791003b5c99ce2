import type { JSX } from "preact";
import { dismiss, toasts } from "../model/toasts.ts";
import { IconButton } from "./icon_button.tsx";
import { Icon } from "./icon.tsx";

export function Toasts(): JSX.Element {
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <div key={toast.text} class={toast.failure ? "toast bar" : "toast floating"}>
          {toast.failure && <Icon name="alert" />}
          <p>{toast.text}</p>
          {toast.failure && (
            <IconButton
              icon="close"
              label="Dismiss"
              onClick={() => dismiss(toast)}
            />
          )}
        </div>
      ))}
    </div>
  );
}
