import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Action } from "../model/action.ts";
import { Shortcut } from "./chord.tsx";
import { Icon } from "./icon.tsx";

const MARGIN = 8;

const menu = signal<{ x: number; y: number; actions: Action[]; from: Element | null } | null>(null);

/** Opens at the pointer for a right click, and under the control for anything else. */
export function openMenu(event: MouseEvent, actions: Action[]): void {
  const control = (event.currentTarget as Element).getBoundingClientRect();
  const [x, y] = event.type === "contextmenu"
    ? [event.clientX, event.clientY]
    : [control.left, control.bottom + 4];
  const { activeElement } = document;
  menu.value = { x, y, actions, from: activeElement?.shadowRoot?.activeElement ?? activeElement };
}

export function Menu(): JSX.Element | null {
  const element = useRef<HTMLDivElement>(null);
  const current = menu.value;

  useLayoutEffect(() => {
    if (!current) return;
    const { style } = element.current!;
    // Its width depends on the room to its right.
    style.left = "0";
    const { offsetWidth, offsetHeight } = element.current!;
    style.left = `${Math.min(current.x, innerWidth - offsetWidth - MARGIN)}px`;
    style.top = `${Math.min(current.y, innerHeight - offsetHeight - MARGIN)}px`;
    element.current!.focus();
  }, [current]);

  if (!current) return null;

  const close = () => {
    menu.value = null;
    if (current.from instanceof HTMLElement) current.from.focus();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const items = [...element.current!.querySelectorAll("button")];
    const at = items.findIndex((item) => item === document.activeElement);
    if (event.key === "ArrowDown") items[(at + 1) % items.length].focus();
    else if (event.key === "ArrowUp") items.at(Math.max(at, 0) - 1)!.focus();
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  };

  return (
    <div
      ref={element}
      class="menu floating"
      role="menu"
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onMouseDown={(event) => event.preventDefault()}
      onFocusOut={(event) => {
        if (!event.currentTarget.contains(event.relatedTarget as Node | null)) menu.value = null;
      }}
    >
      {current.actions.map((action) => (
        <button
          key={action.id}
          type="button"
          role="menuitem"
          class={action.startsGroup ? "option starts-group" : "option"}
          onPointerMove={(event) => event.currentTarget.focus()}
          onClick={() => {
            close();
            action.run();
          }}
        >
          <Icon name={action.icon} />
          <span class="spacer clip">{action.label}</span>
          <Shortcut action={action} />
        </button>
      ))}
    </div>
  );
}
