import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { ProjectCommands } from "../../lib/apps/daemon/api.ts";
import { MAX_COMMAND_LENGTH } from "../../lib/base/limits.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { call } from "../link/daemon.ts";
import { projectName } from "../model/state.ts";
import { isComposing } from "../parts/keystroke.ts";
import { useRequest } from "../parts/use_request.ts";
import { setCommand } from "./sealed_changes.ts";

const EXAMPLES = { setup: "Such as npm install", run: "Such as npm run dev -- --port $PORT" };
const MAX_ROWS = 8;

interface Props {
  repo: string;
  kind: keyof ProjectCommands;
  saved: string | null;
}

/** Sets a project's command, as typed or as its files suggest. Give it `saved` as its `key`. */
export function CommandField({ repo, kind, saved }: Props): JSX.Element {
  const typed = useSignal(saved ?? "");
  const command = typed.value.trim() || null;
  const suggestions = useRequest(() => call("project.suggestions", { repo }), [repo]).value ?? [];
  const name = `${kind} command of ${visible(projectName(repo))}`;
  const save = () => setCommand(repo, kind, typed.value.trim() || null);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    if (!event.repeat && (typed.value.trim() || null) !== saved) save();
  };

  return (
    <div class="command-field">
      <textarea
        class="field"
        aria-label={`The ${name}`}
        placeholder={EXAMPLES[kind]}
        rows={Math.min(MAX_ROWS, typed.value.split("\n").length)}
        maxLength={MAX_COMMAND_LENGTH}
        spellcheck={false}
        autocapitalize="off"
        value={typed.value}
        onInput={(event) => typed.value = event.currentTarget.value}
        onKeyDown={onKeyDown}
      />
      <button
        type="button"
        class="button"
        aria-label={`Save the ${name}`}
        disabled={command === saved}
        onClick={save}
      >
        Save
      </button>
      {suggestions.filter((found) => found.kind === kind && found.command !== saved).map((
        found,
      ) => (
        <button
          key={found.source}
          type="button"
          class="chip"
          onClick={() => setCommand(repo, kind, found.command)}
        >
          <span class="accent">Use</span>
          <code class="clip">{visible(found.command)}</code>
          <span>from {found.source}</span>
        </button>
      ))}
    </div>
  );
}
