import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icon_button.tsx";
import { Icon } from "./icon.tsx";
import { isComposing } from "./keystroke.ts";

export interface Query {
  text: string;
  caseSensitive: boolean;
}

interface Props {
  label: string;
  outcome: string;
  /** It takes the keyboard each time that this changes. */
  request: number;
  /** The way that Return goes. Shift+Return goes the other. */
  forward: -1 | 1;
  /** `by` is -1 for an earlier match, 1 for a later one, and 0 when the text has changed. */
  onFind(query: Query, by: -1 | 0 | 1): void;
  onClose(): void;
}

export function FindBox({ label, outcome, request, forward, onFind, onClose }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current!.focus();
    input.current!.select();
  }, [request]);

  const find = (by: -1 | 0 | 1) => {
    const text = input.current!.value;
    // A capital letter asks for an exact match.
    onFind({ text, caseSensitive: text !== text.toLowerCase() }, by);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) return;
    if (event.key === "Escape") onClose();
    else if (event.key === "Enter" && event.target === input.current) {
      find(event.shiftKey === forward > 0 ? -1 : 1);
    } else return;
    event.preventDefault();
  };

  return (
    <div class="find-bar floating" role="search" onKeyDown={onKeyDown}>
      <Icon name="search" />
      <input
        ref={input}
        aria-label={label}
        placeholder="Find"
        spellcheck={false}
        onInput={() => find(0)}
      />
      <output class="faint">{outcome}</output>
      <IconButton icon="up" label="Earlier match" onClick={() => find(-1)} />
      <IconButton icon="down" label="Later match" onClick={() => find(1)} />
      <IconButton icon="close" label="Close find" onClick={onClose} />
    </div>
  );
}
