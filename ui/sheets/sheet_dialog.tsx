import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Sheet } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { call, sentence } from "../link/daemon.ts";
import { answer, putOffSheet, type ShownSheet } from "../model/sheets.ts";
import { findAgent, state, titleOf } from "../model/state.ts";
import { oneLine } from "../model/words.ts";
import { Blob } from "../parts/blob.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { Countdown } from "../parts/time.tsx";
import { GrantButton } from "./grant_button.tsx";

interface Props {
  sheet: ShownSheet;
  /** For a sheet whose `children` are a form. */
  form?: {
    filled(): unknown;
    /** What changes it without the owner's doing. */
    changesBy: unknown;
    aboveFacts: ComponentChildren;
    inFooter: ComponentChildren;
  };
  children?: ComponentChildren;
}

const IGNORED = "To allow this, click the button once it has lit up. Keys never allow.";

/** Give it the sheet's id as its `key`. */
export function SheetDialog({ sheet, form, children }: Props): JSX.Element {
  const hint = useSignal("");
  const later = useRef<HTMLButtonElement>(null);
  const agent = findAgent(sheet.agent);
  const others = state.value.sheets.filter(({ id }) => id !== sheet.id).length;
  const deny = () => answer(sheet.id, null);
  const allow = (grant: string) => {
    if (!form) return answer(sheet.id, grant);
    call("sheet.answer", { id: sheet.id, grant, filled: form.filled() })
      .catch((error) => hint.value = sentence(error));
  };
  const dropHint = () => void (hint.value = "");
  useLayoutEffect(dropHint, [JSON.stringify(form?.changesBy)]);
  const deadline = form ? undefined : sheet.deadline;

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    const target = event.target as HTMLElement;
    if (target.closest(".sheet-form, .sheet-tools")) {
      if (target.matches("input") || event.ctrlKey || event.metaKey) hint.value = IGNORED;
      return;
    }
    event.preventDefault();
    // The Return that started an agent, if it is held, must not answer for it.
    if (event.repeat) return;
    if (event.target === later.current) putOffSheet(sheet.id);
    else deny();
  };

  return (
    <Dialog
      label={sheet.title}
      class={form ? "sheet with-form" : "sheet"}
      insistent
      onClose={deny}
      onKeyDown={onKeyDown}
    >
      <header class="sheet-source">
        {agent ? <Blob agent={agent} size={20} /> : <Icon name="shield" />}
        <span class="clip">{agent ? titleOf(agent) : "Pond"}</span>
        {others > 0 && <span class="faint">{others} more waiting</span>}
        {deadline && (
          <span class="sheet-deadline">
            Refused in <Countdown deadline={deadline} />
          </span>
        )}
      </header>
      <div
        class="sheet-body"
        tabIndex={0}
        role="group"
        aria-label="Details"
        data-autofocus={form ? undefined : true}
      >
        <h2>{sheet.title}</h2>
        <p class="muted">{sheet.body}</p>
        {form && <div class="sheet-form" onInput={dropHint}>{children}</div>}
        <div>
          {form && <div class="sheet-form">{form.aboveFacts}</div>}
          {sheet.facts.length > 0 && (
            <dl>{sheet.facts.map((fact, i) => <Fact key={i} {...fact} />)}</dl>
          )}
        </div>
      </div>
      <p class="sheet-hint" role="status">
        {hint.value}
      </p>
      <footer class="dialog-footer">
        {deadline && (
          <button
            type="button"
            class="button quiet"
            ref={later}
            onClick={() => putOffSheet(sheet.id)}
          >
            Later
          </button>
        )}
        <div class="spacer sheet-tools">{form?.inFooter}</div>
        <button type="button" class="button" onClick={deny}>
          {sheet.denyLabel} <kbd aria-hidden="true">{form ? "esc" : "↵"}</kbd>
        </button>
        {sheet.grants.map((grant) => (
          <GrantButton
            key={JSON.stringify([grant, sheet.title, sheet.body, sheet.facts, form?.changesBy])}
            label={grant.label}
            onGrant={() => allow(grant.id)}
            onIgnored={() => hint.value = IGNORED}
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
