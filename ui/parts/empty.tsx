import type { ComponentChildren, JSX } from "preact";

interface Props {
  art?: ComponentChildren;
  title?: string;
  text: string;
  /** The next step. */
  children?: ComponentChildren;
}

/** Fills a pane that has nothing to show, is loading or has failed. */
export function Empty({ art, title, text, children }: Props): JSX.Element {
  return (
    <div class="empty">
      {art}
      {title && <h2>{title}</h2>}
      <p class="muted">{text}</p>
      {children}
    </div>
  );
}
