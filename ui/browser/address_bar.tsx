import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import type { BrowserTab } from "../../lib/features/browser/api.ts";
import { MAX_ADDRESS_LENGTH } from "../../lib/features/browser/limits.ts";
import { oneLine } from "../model/words.ts";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { navigations, sendInput } from "./take_over.ts";

/** Shows the page's address. After a take-over it also takes a new one. */
export function AddressBar({ agent, tab }: { agent: AgentState; tab?: BrowserTab }): JSX.Element {
  const { id, port } = agent;
  const takenOver = agent.browser?.takenOver ?? false;
  const field = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string | null>(null);
  usePageFocus(() => takenOver && !tab && field.current?.focus());

  // The keyboard belongs to the page, and to this field while there is none.
  useLayoutEffect(() => {
    if (tab) field.current!.blur();
    else if (takenOver) field.current!.focus();
  }, [tab !== undefined, takenOver]);

  const shown = (takenOver ? typed : null) ?? oneLine(tab?.address ?? "");
  const open = () => {
    if (!takenOver) return;
    sendInput(id, { input: "address", url: shown.trim() || `localhost:${port}` });
    // With no page yet, the text stays in case it has to be put right.
    if (!tab) return;
    field.current!.blur();
    document.querySelector<HTMLElement>(".browser-input textarea")?.focus();
  };
  return (
    <form class="browser-address" onSubmit={open}>
      <input
        ref={field}
        class="field"
        aria-label="Address"
        placeholder={takenOver ? `localhost:${port}` : "No page is open"}
        readOnly={!takenOver}
        spellcheck={false}
        maxLength={MAX_ADDRESS_LENGTH}
        value={shown}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onFocus={(event) => event.currentTarget.select()}
        onBlur={() => setTyped(null)}
        onKeyDown={({ key }) => key === "Escape" && setTyped(null)}
      />
      <span class="faint" role="status">{navigations.value[id] === "loading" && "Loading…"}</span>
    </form>
  );
}
