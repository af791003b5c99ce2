import type { JSX } from "preact";
import type { ButtonAction } from "../model/action.ts";

interface Props {
  action: ButtonAction;
  look?: "primary" | "quiet";
  /** Gives it the action's whole label as its name, where several rows have the same button. */
  inRow?: boolean;
}

export function ActionButton({ action, look, inRow }: Props): JSX.Element {
  return (
    <button
      type="button"
      class={`button ${look ?? ""}`}
      aria-label={inRow ? action.label : undefined}
      onClick={action.run}
    >
      {action.short}
    </button>
  );
}
