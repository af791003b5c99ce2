import { effect, signal } from "@preact/signals";
import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { findAgent } from "../model/state.ts";
import { IconButton } from "../parts/icon_button.tsx";
import { Icon } from "../parts/icon.tsx";

const dismissed = signal<readonly { id: string; text: string }[]>([]);

// A warning that has gone, and is given again, is news.
effect(() => {
  const kept = dismissed.value.filter(({ id, text }) => findAgent(id)?.warnings.includes(text));
  if (kept.length < dismissed.value.length) dismissed.value = kept;
});

/** What Pond skipped or changed for this agent. The feed keeps what is dismissed. */
export function WarningBar({ agent: { id, warnings } }: { agent: AgentState }): JSX.Element {
  const shown = warnings.filter((text) =>
    !dismissed.value.some((other) => other.id === id && other.text === text)
  );
  const dismiss = () =>
    dismissed.value = [...dismissed.value, ...shown.map((text) => ({ id, text }))];
  return (
    <div aria-live="polite">
      {shown.length > 0 && (
        <div class="bar warning agent-warnings">
          <Icon name="alert" />
          <ul tabIndex={0} aria-label="Warnings">
            {shown.map((text) => <li key={text}>{text}</li>)}
          </ul>
          <IconButton icon="close" label="Dismiss warnings" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
