/** The one dialog of a commit, a push or both: the daemon's sheet, with its text to edit. */
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { MAX_DESCRIPTION_LENGTH, MAX_REF_LENGTH, MAX_TITLE_LENGTH } from "../../lib/base/limits.ts";
import { type ShipForm, type TextName, type Texts, textsOf } from "../../lib/features/ship/api.ts";
import { call, sentence, tell } from "../link/daemon.ts";
import { closeOverlay, overlay } from "../model/navigation.ts";
import type { ShownSheet } from "../model/sheets.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { SheetDialog } from "../sheets/sheet_dialog.tsx";
import { FileTicks } from "./file_ticks.tsx";

const KEEP_AFTER_MS = 300;

const FIELDS: Record<TextName, { label: string; max: number; isLong?: true }> = {
  subject: { label: "Subject", max: MAX_TITLE_LENGTH },
  body: { label: "Body", max: MAX_DESCRIPTION_LENGTH, isLong: true },
  branch: { label: "Branch", max: MAX_REF_LENGTH },
  title: { label: "Title", max: MAX_TITLE_LENGTH },
  description: { label: "Description", max: MAX_DESCRIPTION_LENGTH, isLong: true },
};

/** Stands in until the sheet comes, so that early keys do not reach the terminal. */
export function PreparingDialog(): JSX.Element {
  return (
    <Dialog label="Reading the branch" class="ship" onClose={closeOverlay}>
      <div class="dialog-body">
        <p class="muted" role="status" tabIndex={0} data-autofocus>Reading the branch…</p>
      </div>
    </Dialog>
  );
}

export function stopPreparing(): void {
  if (overlay.peek()?.kind === "preparing") closeOverlay();
}

export function FormSheet({ sheet }: { sheet: ShownSheet }): JSX.Element {
  const id = sheet.agent!;
  const form = sheet.form as ShipForm;
  const edits = useSignal<Texts>({});
  const leftOut = useSignal<ReadonlySet<string>>(new Set(form.unticked));
  const texts = textsOf({ ...form, typed: { ...form.typed, ...edits.value } });
  const names = Object.keys(texts) as TextName[];

  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const keep = () => {
    if (timer.current === undefined) return;
    clearTimeout(timer.current);
    timer.current = undefined;
    const unticked = form.files.length > 0 ? [...leftOut.value] : undefined;
    tell("ship.draft", { id, texts: edits.value, leftOut: unticked });
  };
  const edit = (name: TextName, text: string) => {
    edits.value = { ...edits.value, [name]: text };
    timer.current ??= setTimeout(keep, KEEP_AFTER_MS);
  };
  const leaveOut = (paths: ReadonlySet<string>) => {
    leftOut.value = paths;
    timer.current ??= setTimeout(keep, KEEP_AFTER_MS);
  };
  useLayoutEffect(() => keep, []);
  useEffect(stopPreparing, []);

  const fields = names.map((name) => (
    <Field
      key={name}
      name={name}
      text={texts[name]!}
      proposed={form.proposed[name]}
      isFirst={name === names.find((name) => name !== "branch")}
      onEdit={(text) => edit(name, text)}
    />
  ));
  const filled = () => {
    keep();
    return { texts, leftOut: [...leftOut.value] };
  };
  if (names.length === 0) return <SheetDialog sheet={sheet} />;
  return (
    <SheetDialog
      sheet={sheet}
      form={{
        filled,
        changesBy: form.proposed,
        aboveFacts: <FileTicks form={form} leftOut={leftOut.value} onChange={leaveOut} />,
        inFooter: <AskToPropose id={id} key={JSON.stringify(form.proposed)} />,
      }}
    >
      {fields}
    </SheetDialog>
  );
}

function Field({ name, text, proposed, isFirst, onEdit }: {
  name: TextName;
  text: string;
  proposed?: string;
  isFirst: boolean;
  onEdit(text: string): void;
}): JSX.Element {
  const { label, max, isLong } = FIELDS[name];
  const id = `ship-${name}`;
  const shared = { id, class: "field", maxLength: max, value: text };
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => void (isFirst && input.current?.select()), []);
  return (
    <div class="labelled ship-field">
      <label for={id}>{label}</label>
      {proposed !== undefined && proposed !== text && (
        <button
          type="button"
          class="ship-link"
          title={proposed}
          onClick={() => onEdit(proposed)}
        >
          Use the agent's {label.toLowerCase()}
        </button>
      )}
      {isLong
        ? (
          <textarea
            {...shared}
            placeholder="Optional"
            onInput={(event) => onEdit(event.currentTarget.value)}
          />
        )
        : (
          <input
            {...shared}
            ref={input}
            spellcheck={name !== "branch"}
            data-autofocus={isFirst || undefined}
            onInput={(event) => onEdit(event.currentTarget.value)}
          />
        )}
    </div>
  );
}

function AskToPropose({ id }: { id: string }): JSX.Element {
  const outcome = useSignal("");
  const ask = () =>
    call("ship.askToPropose", { id }).then(
      ({ waitsFor }) =>
        outcome.value = waitsFor ??
          "Asked. If it needs your permission, cancel: your text is kept.",
      (error) => outcome.value = sentence(error),
    );
  return (
    <div class="ship-ask">
      <button type="button" class="button" onClick={ask}>
        <Icon name="send" /> Ask the agent to write this
      </button>
      <p class="muted" role="status">{outcome.value}</p>
    </div>
  );
}
