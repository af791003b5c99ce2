import type { JSX } from "preact";
import type { BrowserTab } from "../../lib/features/browser/api.ts";
import { oneLine } from "../model/words.ts";
import { IconButton } from "../parts/icon_button.tsx";
import { sendInput } from "./take_over.ts";

export function titleOf({ title, address }: BrowserTab): string {
  return oneLine(title || address) || "Empty tab";
}

/** The browser's own tabs. Choosing one changes what the agent acts on, so it needs a take-over. */
export function PageTabs(
  { id, tabs, takenOver }: { id: string; tabs: BrowserTab[]; takenOver: boolean },
): JSX.Element {
  return (
    <ul class="page-tabs" aria-label="The browser's tabs">
      {tabs.map((tab) => {
        const title = titleOf(tab);
        return (
          <li key={tab.id} aria-current={tab.current} title={title}>
            {takenOver
              ? (
                <>
                  <button
                    type="button"
                    class="clip"
                    onClick={() => sendInput(id, { input: "tabs", select: tab.id })}
                  >
                    {title}
                  </button>
                  <IconButton
                    icon="close"
                    label={`Close ${title}`}
                    onClick={() => sendInput(id, { input: "tabs", close: tab.id })}
                  />
                </>
              )
              : <span class="clip">{title}</span>}
          </li>
        );
      })}
    </ul>
  );
}
