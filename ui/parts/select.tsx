import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { Icon } from "./icon.tsx";

/** Each option is a value and its name. */
export function Select(
  props: { label: string; value: string; options: string[][]; onChoose(value: string): void },
): JSX.Element {
  const id = useId();
  return (
    <div class="labelled select">
      <label for={id}>{props.label}</label>
      <select
        id={id}
        class="field"
        value={props.value}
        onChange={({ currentTarget }) => props.onChoose(currentTarget.value)}
      >
        {props.options.map(([value, name]) => <option key={value} value={value}>{name}</option>)}
      </select>
      <Icon name="down" size={12} />
    </div>
  );
}
