import type { ComponentChildren, JSX } from "preact";
import { page, show } from "../model/navigation.ts";
import { firstOf } from "../model/registry.ts";
import { Chord } from "../parts/chord.tsx";
import { Icon } from "../parts/icon.tsx";
import type { IconName } from "../style/icons.ts";

interface PlaceProps {
  icon: IconName;
  chord?: string;
  current?: boolean;
  urgent?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

/** For a place that opens the page of this kind. */
export function leadsTo(kind: string): Pick<PlaceProps, "current" | "onClick"> {
  const shown = page.value.kind;
  const lit = firstOf(({ pages }) => pages?.[shown])?.under ?? shown;
  return { current: lit === kind, onClick: () => show({ kind }) };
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
