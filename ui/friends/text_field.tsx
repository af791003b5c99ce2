import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useId } from "preact/hooks";

interface Props {
  label: string;
  text: Signal<string>;
  maxLength: number;
  placeholder?: string;
  form?: "line" | "lines" | "secret";
  autofocus?: boolean;
}

export function TextField({ label, text, form, autofocus, ...rest }: Props): JSX.Element {
  const id = useId();
  const shared = {
    ...rest,
    id,
    "class": "field",
    "value": text.value,
    "data-autofocus": autofocus || undefined,
    onInput: (event: { currentTarget: { value: string } }) =>
      text.value = event.currentTarget.value,
  };
  return (
    <div class="labelled">
      <label for={id}>{label}</label>
      {form === "lines"
        ? <textarea {...shared} />
        : form === "secret"
        ? <input {...shared} type="password" autocomplete="off" />
        : <input {...shared} spellcheck={false} autocomplete="off" />}
    </div>
  );
}
