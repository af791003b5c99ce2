import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { state } from "../model/state.ts";
import { GrantGuard } from "./grant_guard.ts";

interface Props {
  label: string;
  onGrant(): void;
  /** A press was ignored. */
  onIgnored(): void;
}

/** The only control that grants anything. Give it a new `key` when what it grants changes. */
export function GrantButton({ label, onGrant, onIgnored }: Props): JSX.Element {
  const button = useRef<HTMLButtonElement>(null);
  const guard = useMemo(() => new GrantGuard(), []);
  const armed = useSignal(false);

  const observe = (place: string | null) => {
    guard.observe(place, performance.now());
    armed.value = guard.armed;
  };

  useLayoutEffect(() => {
    // Only frames start the wait, so a button that has not been drawn cannot arm.
    let frame = requestAnimationFrame(function watch() {
      observe(placeOf(button.current!));
      frame = requestAnimationFrame(watch);
    });
    const listening = new AbortController();
    const { signal } = listening;
    for (const type of ["blur", "focus"]) addEventListener(type, () => observe(null), { signal });
    document.addEventListener("visibilitychange", () => observe(null), { signal });
    addEventListener("pointerdown", () => guard.release(), { signal, capture: true });
    return () => {
      cancelAnimationFrame(frame);
      listening.abort();
    };
  }, []);

  const onPointerDown = (event: PointerEvent) => {
    if (guard.armed) observe(placeOf(button.current!));
    // An assistive tool's press can come with a pointer event that has no pointer.
    if (event.pointerType === "") return;
    guard.press({ at: event.timeStamp, trusted: event.isTrusted, primary: event.button === 0 });
  };

  const onClick = (event: MouseEvent) => {
    if (guard.armed) observe(placeOf(button.current!));
    const click = { trusted: event.isTrusted, detail: event.detail };
    if (guard.accepts(click, state.value.assistiveGrants)) onGrant();
    else onIgnored();
  };

  const cancelSpace = (event: KeyboardEvent) => {
    // Return and Esc are left to the sheet, which takes them as no.
    if (event.key !== " ") return;
    event.preventDefault();
    onIgnored();
  };

  return (
    <button
      type="button"
      ref={button}
      class="button grant"
      aria-disabled={!armed.value}
      onPointerDown={onPointerDown}
      onClick={onClick}
      onKeyPress={(event) => event.preventDefault()}
      onKeyDown={cancelSpace}
      onKeyUp={cancelSpace}
    >
      {label}
    </button>
  );
}

function placeOf(button: HTMLElement): string | null {
  if (document.hidden || !document.hasFocus()) return null;
  const { x, y, width, height } = button.getBoundingClientRect();
  const inside = x >= 0 && y >= 0 && x + width <= innerWidth && y + height <= innerHeight;
  const onTop = document.elementFromPoint(x + width / 2, y + height / 2) === button;
  return inside && onTop ? [x, y, width, height, screenX, screenY].join() : null;
}
