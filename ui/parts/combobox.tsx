import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { begunBy, namedBy, type Suggestion } from "./completion.ts";
import { isComposing } from "./keystroke.ts";
import { Suggestions } from "./suggestions.tsx";

export type { Suggestion };

interface Props {
  label: string;
  value: string;
  placeholder: string;
  suggestions: Suggestion[];
  /** Whether the suggestions are still on their way, and so may lack the one that was typed. */
  mayLack?: boolean;
  autofocus?: boolean;
  onChange(value: string): void;
  /** The user has settled on a value, with a suggestion or with Return. */
  onDone?(value: string): void;
}

/** A text field with suggestions. Arrows pick one, Return takes it, and Tab completes. */
export function Combobox(props: Props): JSX.Element {
  const id = useId();
  const [open, setOpen] = useState(false);
  const [picked, setPicked] = useState(-1);
  const shown = open ? props.suggestions : [];

  const choose = ({ value, partial }: Pick<Suggestion, "value" | "partial">) => {
    props.onChange(value);
    setPicked(-1);
    setOpen(partial === true);
    if (!partial) props.onDone?.(value);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event) || event.ctrlKey || event.metaKey) return;
    const { length } = props.suggestions;
    const typed = (event.currentTarget as HTMLInputElement).value;
    const named = namedBy(typed, props.suggestions);
    const begun = props.mayLack ? undefined : begunBy(typed, shown);
    const completion = shown[picked] ?? (open ? named[0] ?? begun : undefined);
    const settles = event.key === "Enter" || (event.key === "Tab" && !event.shiftKey && open);
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      setOpen(true);
      if (length > 0) {
        setPicked(
          (event.key === "ArrowDown" ? picked + 1 : Math.max(picked, 0) - 1 + length) % length,
        );
      }
    } else if (settles && !shown[picked] && named.length > 1) {
      // Two of one name are the user's to choose between.
      setOpen(true);
      setPicked(props.suggestions.indexOf(named[0]));
    } else if (event.key === "Enter") {
      choose(shown[picked] ?? named.find(({ partial }) => !partial) ?? { value: typed });
    } else if (settles && completion) choose(completion);
    else if (event.key === "Escape" && shown.length > 0) setOpen(false);
    else return;
    event.preventDefault();
  };

  return (
    <div class="labelled combobox">
      <label for={id}>{props.label}</label>
      <input
        id={id}
        class="field"
        type="text"
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={shown.length > 0}
        aria-controls={`${id}-list`}
        aria-activedescendant={shown[picked] && `${id}-${picked}`}
        data-autofocus={props.autofocus || undefined}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={props.value}
        placeholder={props.placeholder}
        onInput={(event) => {
          props.onChange(event.currentTarget.value);
          setPicked(-1);
          setOpen(true);
        }}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      <Suggestions
        id={id}
        suggestions={shown}
        picked={picked}
        onPick={setPicked}
        onChoose={choose}
      />
    </div>
  );
}
