import type { JSX } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { visible } from "../../lib/base/text/visible.ts";
import type { IconName } from "../style/icons.ts";
import { Icon } from "./icon.tsx";
import { isComposing } from "./keystroke.ts";

export interface Suggestion {
  value: string;
  label: string;
  icon: IconName;
  detail?: string;
  /** Choosing it leads to more suggestions, as a folder does. */
  partial?: boolean;
}

interface Props {
  label: string;
  value: string;
  placeholder: string;
  suggestions: Suggestion[];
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

  useLayoutEffect(() => {
    document.getElementById(`${id}-${picked}`)?.scrollIntoView({ block: "nearest" });
  }, [picked]);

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
    const completion = shown[picked] ??
      shown.find(({ value }) => typed && value.toLowerCase().startsWith(typed.toLowerCase()));
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      setOpen(true);
      if (length > 0) {
        setPicked(
          (event.key === "ArrowDown" ? picked + 1 : Math.max(picked, 0) - 1 + length) % length,
        );
      }
    } else if (event.key === "Enter") choose(shown[picked] ?? { value: typed });
    else if (event.key === "Tab" && !event.shiftKey && completion) choose(completion);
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
      <ul
        id={`${id}-list`}
        class="suggestions floating"
        role="listbox"
        aria-label="Suggestions"
        tabIndex={-1}
        hidden={shown.length === 0}
        onMouseDown={(event) => event.preventDefault()}
      >
        {shown.map((suggestion, i) => (
          <li
            key={suggestion.value}
            id={`${id}-${i}`}
            class="option"
            role="option"
            aria-selected={i === picked}
            onPointerMove={() => setPicked(i)}
            onClick={() => choose(suggestion)}
          >
            <Icon name={suggestion.icon} />
            <span class="clip">{visible(suggestion.label)}</span>
            <span class="clip faint">{visible(suggestion.detail ?? "")}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
