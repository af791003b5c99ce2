import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { visible } from "../../lib/base/text/visible.ts";
import type { Suggestion } from "./completion.ts";
import { Icon } from "./icon.tsx";

const MAX_HEIGHT = 190;
const GAP = 4;
const MARGIN = 12;

interface Props {
  /** Of the field. Its list is `ID-list`, and each option `ID-N`. */
  id: string;
  suggestions: Suggestion[];
  picked: number;
  onPick(index: number): void;
  onChoose(suggestion: Suggestion): void;
}

/** The list under a field, or over it where the window has more room there. */
export function Suggestions({ id, suggestions, picked, onPick, onChoose }: Props): JSX.Element {
  const list = useRef<HTMLUListElement>(null);

  useLayoutEffect(() => {
    if (suggestions.length === 0) return;
    const place = () => {
      const { top, bottom, left, width } = document.getElementById(id)!.getBoundingClientRect();
      const [above, below] = [top - MARGIN, innerHeight - bottom - MARGIN];
      const isBelow = below >= Math.min(list.current!.scrollHeight, MAX_HEIGHT) || below >= above;
      Object.assign(list.current!.style, {
        left: `${left}px`,
        width: `${width}px`,
        top: isBelow ? `${bottom + GAP}px` : "auto",
        bottom: isBelow ? "auto" : `${innerHeight - top + GAP}px`,
        maxHeight: `${Math.min(MAX_HEIGHT, isBelow ? below : above)}px`,
      });
    };
    place();
    for (const type of ["resize", "scroll"]) addEventListener(type, place, true);
    return () => ["resize", "scroll"].forEach((type) => removeEventListener(type, place, true));
  });

  useLayoutEffect(() => {
    document.getElementById(`${id}-${picked}`)?.scrollIntoView({ block: "nearest" });
  }, [picked]);

  return (
    <ul
      ref={list}
      id={`${id}-list`}
      class="suggestions floating"
      role="listbox"
      aria-label="Suggestions"
      tabIndex={-1}
      hidden={suggestions.length === 0}
      onMouseDown={(event) => event.preventDefault()}
    >
      {suggestions.map((suggestion, i) => (
        <li
          key={suggestion.value}
          id={`${id}-${i}`}
          class="option"
          role="option"
          aria-selected={i === picked}
          onPointerMove={() => onPick(i)}
          onClick={() => onChoose(suggestion)}
        >
          <Icon name={suggestion.icon} />
          <span class="clip">{visible(suggestion.label)}</span>
          <span class="clip faint">{visible(suggestion.detail ?? "")}</span>
        </li>
      ))}
    </ul>
  );
}
