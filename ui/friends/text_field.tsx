import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useId } from "preact/hooks";

interface Props {
  label: string;
  text: Signal<string>;
  /** A longer text stays whole, and is marked. The daemon refuses it. */
  maxLength: number;
  placeholder?: string;
  form?: "line" | "lines" | "secret";
  autofocus?: boolean;
}

export function TextField(
  { label, text, form, autofocus, maxLength, ...rest }: Props,
): JSX.Element {
  const id = useId();
  const length = [...text.value].length;
  const isLong = length > maxLength;
  const shared = {
    ...rest,
    id,
    "aria-invalid": isLong || undefined,
    "aria-describedby": isLong ? `${id}-long` : undefined,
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
      {isLong && (
        <p id={`${id}-long`} class="failure" role="alert">
          This has {length.toLocaleString("en")} characters, and the limit is{" "}
          {maxLength.toLocaleString("en")}. Shorten it.
        </p>
      )}
    </div>
  );
}
