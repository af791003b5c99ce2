import type { JSX } from "preact";
import { ChoiceRow } from "../settings/choice_row.tsx";
import {
  changesFrom,
  type Chosen,
  chosenIn,
  MODE_MEANINGS,
  setDefaults,
} from "../settings/chosen.ts";
import { state } from "../model/state.ts";
import { expandHome } from "../model/words.ts";
import { draft, edit, projectOf } from "./launches.ts";

export function ChoicesField(): JSX.Element {
  const { repo, source, choices } = draft.value;
  const project = projectOf(draft.value);
  const [before, after] = [chosenIn(project), chosenIn(project, choices)];
  const isOwn = Object.keys(changesFrom(before, after)).length > 0;
  // What is left as the project has it stays the daemon's to fill in.
  const choose = (value: Chosen) =>
    edit({
      choices: {
        ...changesFrom(chosenIn(project, { cli: value.cli }), value),
        ...value.cli !== before.cli && { cli: value.cli },
      },
    });
  const remember = () =>
    setDefaults(expandHome(repo.trim(), state.value.userHome), {
      before,
      after,
      onSaved: () => edit({ choices: {} }),
    });
  const note = after.contained
    ? after.mode === "auto"
      ? "The CLI's own Auto mode, kept in its worktree: you can leave it alone."
      : "The kernel keeps its commands in its worktree."
    : source === "pullRequest"
    ? "A pull request from a fork starts contained, wherever a sandbox works."
    : MODE_MEANINGS[after.mode];
  return (
    <>
      <ChoiceRow value={after} onChange={choose} />
      <p class="choice-note">
        <span class="spacer faint">{note}</span>
        {isOwn && /^[~/]/.test(repo.trim()) && (
          <button type="button" class="chip" onClick={remember}>Make default</button>
        )}
      </p>
    </>
  );
}
