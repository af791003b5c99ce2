import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Sheet } from "../../../lib/apps/daemon/api.ts";
import { visible } from "../../../lib/base/text/visible.ts";
import { answer } from "../../model/sheets.ts";
import { findAgent } from "../../model/state.ts";
import { oneLine } from "../../model/words.ts";
import { Blob } from "../../parts/blob.tsx";
import { Countdown } from "../../parts/time.tsx";
import { GrantButton } from "../../sheets/grant_button.tsx";

/** A task that an agent offers. Give it the sheet's id as its `key`. */
export function PostCard({ sheet }: { sheet: Sheet }): JSX.Element {
  const ignored = useSignal(false);
  const agent = findAgent(sheet.agent);
  return (
    <section class="post-card" aria-label={sheet.title}>
      <header>
        {agent && <Blob agent={agent} size={20} />}
        <h2 class="spacer">{sheet.title}</h2>
        <span class="muted">
          Goes away in <Countdown deadline={sheet.deadline} />
        </span>
      </header>
      <dl>
        {sheet.facts.map(({ label, text, form }) => (
          <div key={label} class={form}>
            <dt>{label}</dt>
            <dd>{form === "line" ? oneLine(text) : visible(text)}</dd>
          </div>
        ))}
      </dl>
      <footer>
        <p class={ignored.value ? "spacer clip attention" : "spacer clip muted"} role="status">
          {ignored.value ? "Click the button once it has lit up. Keys never post." : sheet.body}
        </p>
        <button type="button" class="button" onClick={() => answer(sheet.id, null)}>
          {sheet.denyLabel}
        </button>
        {sheet.grants.map(({ id, label }) => (
          <GrantButton
            key={id}
            label={label}
            onGrant={() => answer(sheet.id, id)}
            onIgnored={() => ignored.value = true}
          />
        ))}
      </footer>
    </section>
  );
}
