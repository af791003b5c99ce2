import type { ComponentChildren, JSX } from "preact";
import { Chord } from "../parts/chord.tsx";
import { Icon, type IconName } from "../parts/icon.tsx";

interface PlaceProps {
  icon: IconName;
  chord?: string;
  current?: boolean;
  urgent?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

export function Place(
  { icon, chord, current, urgent, onClick, children }: PlaceProps,
): JSX.Element {
  return (
    <button
      type="button"
      class={urgent ? "place urgent" : "place"}
      aria-current={current ? "page" : undefined}
      onClick={onClick}
    >
      <Icon name={icon} />
      {children}
      <span class="spacer" />
      {chord && <Chord of={chord} />}
    </button>
  );
}
