import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { state } from "../model/state.ts";
import { expandHome } from "../model/words.ts";

interface ProgramProps {
  label: string;
  placeholder: string;
  saved: string | null;
  onSave(program: string | null): void;
}

/** Give it `saved` as its `key`. */
export function ProgramField({ label, placeholder, saved, onSave }: ProgramProps): JSX.Element {
  const typed = useSignal(saved ?? "");
  const program = expandHome(typed.value.trim(), state.value.userHome) || null;
  return (
    <form class="program-field" onSubmit={() => onSave(program)}>
      <input
        class="field"
        aria-label={label}
        placeholder={placeholder}
        spellcheck={false}
        value={typed.value}
        onInput={(event) => typed.value = event.currentTarget.value}
      />
      <button type="submit" class="button" disabled={program === saved}>Save</button>
    </form>
  );
}
