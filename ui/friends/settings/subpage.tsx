import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { show } from "../../model/navigation.ts";
import { usePageFocus } from "../../parts/use_page_focus.ts";

interface Props {
  /** The pages above it, outermost first. */
  trail: [kind: string, name: string][];
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

/** A page below Settings. */
export function Subpage({ trail, title, aside, children }: Props): JSX.Element {
  const body = useRef<HTMLDivElement>(null);
  usePageFocus(() => {
    if (!body.current?.contains(document.activeElement)) body.current?.focus();
  });
  return (
    <>
      <header class="page-header trail">
        {trail.map(([kind, name]) => (
          <span key={kind} class="faint">
            <button type="button" onClick={() => show({ kind })}>{name}</button>
            <span aria-hidden="true">›</span>
          </span>
        ))}
        <h1 class="spacer clip">{title}</h1>
        {aside}
      </header>
      <div class="page-body settings" ref={body} tabIndex={-1}>{children}</div>
    </>
  );
}
