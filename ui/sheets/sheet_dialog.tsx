import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Sheet } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { answer, putOffSheet, type ShownSheet } from "../model/sheets.ts";
import { findAgent, state } from "../model/state.ts";
import { oneLine } from "../model/words.ts";
import { Blob } from "../parts/blob.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { Countdown } from "../parts/time.tsx";
import { GrantButton } from "./grant_button.tsx";

/** Give it the sheet's id as its `key`. */
export function SheetDialog({ sheet }: { sheet: ShownSheet }): JSX.Element {
  const ignored = useSignal(false);
  const agent = findAgent(sheet.agent);
  const others = state.value.sheets.filter(({ id }) => id !== sheet.id).length;
  const deny = () => answer(sheet.id, null);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    // The Return that started an agent, if it is held, must not answer for it.
    if (!event.repeat) deny();
  };

  return (
    <Dialog label={sheet.title} class="sheet" insistent onClose={deny} onKeyDown={onKeyDown}>
      <header class="sheet-source">
        {agent ? <Blob agent={agent} size={20} /> : <Icon name="shield" />}
        <span class="clip">{agent ? visible(agent.title) : "Pond"}</span>
        {others > 0 && <span class="faint">{others} more waiting</span>}
        {sheet.deadline && (
          <span class="sheet-deadline">
            Refused in <Countdown deadline={sheet.deadline} />
          </span>
        )}
      </header>
      <div class="sheet-body" tabIndex={0} role="group" aria-label="Details" data-autofocus>
        <h2>{sheet.title}</h2>
        <p class="muted">{sheet.body}</p>
        {sheet.facts.length > 0 && (
          <dl>{sheet.facts.map((fact, i) => <Fact key={i} {...fact} />)}</dl>
        )}
      </div>
      <p class="sheet-hint" role="status">
        {ignored.value && "To allow this, click the button once it has lit up. Keys never allow."}
      </p>
      <footer class="dialog-footer">
        {sheet.deadline && (
          <button
            type="button"
            class="button quiet"
            onClick={() => putOffSheet(sheet.id)}
          >
            Later
          </button>
        )}
        <span class="spacer" />
        <button type="button" class="button" onClick={deny}>
          {sheet.denyLabel} <kbd aria-hidden="true">↵</kbd>
        </button>
        {sheet.grants.map((grant) => (
          <GrantButton
            key={JSON.stringify([grant, sheet.title, sheet.body, sheet.facts])}
            label={grant.label}
            onGrant={() => answer(sheet.id, grant.id)}
            onIgnored={() => ignored.value = true}
          />
        ))}
      </footer>
    </Dialog>
  );
}

const DIFF_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "faint" };

function Fact({ label, text, form }: Sheet["facts"][number]): JSX.Element {
  if (form === "image") {
    return (
      <div class="fact image">
        <dt>{label}</dt>
        <dd>
          <img src={`data:image/png;base64,${text}`} alt="A picture of what the agent would use" />
        </dd>
      </div>
    );
  }
  const shown = visible(text);
  return (
    <div class={form === "line" ? "fact line" : "fact"}>
      <dt>{label}</dt>
      <dd>
        {form === "diff"
          ? shown.replace(/\n$/, "").split("\n").map((line, i) => (
            <div key={i} class={DIFF_CLASSES[line[0]]}>{line || " "}</div>
          ))
          // A line break in a one-line fact could pass for another fact.
          : form === "line"
          ? oneLine(text)
          : shown}
      </dd>
    </div>
  );
}
