import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Project } from "../../lib/apps/daemon/api.ts";
import { ChoiceRow } from "./choice_row.tsx";
import { changesFrom, type Chosen, chosenIn, setDefaults } from "./chosen.ts";

/** The project's mode has a row of its own, since it also reaches agents that exist. */
export function ProjectDefaults({ project }: { project: Project }): JSX.Element {
  const edited = useSignal<Chosen | null>(null);
  const before = chosenIn(project);
  const after = { ...edited.value ?? before, mode: before.mode };
  const onSaved = () => edited.value = null;
  return (
    <div class="setting project-defaults" role="group" aria-label="Defaults for new agents">
      <div class="setting-words">
        <h3>New agents start with</h3>
      </div>
      <ChoiceRow value={after} onChange={(value) => edited.value = value} without="mode" />
      {Object.keys(changesFrom(before, after)).length > 0 && (
        <button
          type="button"
          class="button"
          onClick={() => setDefaults(project.repo, { before, after, onSaved })}
        >
          Save defaults
        </button>
      )}
    </div>
  );
}
