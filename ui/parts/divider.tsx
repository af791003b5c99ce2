import type { JSX } from "preact";

interface Props {
  label: string;
  value: number;
  least: number;
  most: number;
  /** What a double click returns to, and how far an arrow key moves it. */
  usual: number;
  step: number;
  /** The value for a pointer that is this far across the divider's parent. */
  valueAt(x: number, width: number): number;
  onMove(value: number): void;
}

/** An upright line that the pointer or the arrow keys move. */
export function Divider(props: Props): JSX.Element {
  const { label, value, least, most } = props;
  const move = (to: number) => props.onMove(Math.max(least, Math.min(most, to)));
  return (
    <div
      class="divider"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={value}
      aria-valuemin={least}
      aria-valuemax={most}
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (!currentTarget.hasPointerCapture(pointerId)) return;
        const { left, width } = currentTarget.parentElement!.getBoundingClientRect();
        move(props.valueAt(clientX - left, width));
      }}
      onDblClick={() => move(props.usual)}
      onKeyDown={({ key }) => {
        const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (by) move(value + by * props.step);
      }}
    />
  );
}
