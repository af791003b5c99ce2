import type { ComponentChildren, JSX } from "preact";
import { IsActivePane } from "../parts/use_page_focus.ts";

interface Props {
  isActive: boolean;
  label?: string;
  /** The agent that gets a file which is dropped here. */
  agent?: string;
  /** Its part of a row's width. */
  grow?: number;
  /** Makes it the active pane, and asks for the keyboard. */
  activate(): void;
  children: ComponentChildren;
}

/** One of the parts into which the page is divided. A click or the Tab key makes it the active one. */
export function Pane({ isActive, label, agent, grow, activate, children }: Props): JSX.Element {
  return (
    <section
      class={isActive ? "pane active" : "pane"}
      aria-label={label}
      data-agent={agent}
      style={{ flexGrow: grow }}
      onPointerDownCapture={() => isActive || activate()}
      // A dialog that closes gives the keyboard back to where it was, which is no choice of a pane.
      onKeyUpCapture={({ key }) => isActive || (key === "Tab" && activate())}
    >
      <IsActivePane.Provider value={isActive}>{children}</IsActivePane.Provider>
    </section>
  );
}
