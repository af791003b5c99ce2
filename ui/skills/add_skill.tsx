import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { oneLine } from "../model/words.ts";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { addSkills, isAdding, lastAdd, source } from "./library.ts";

export function AddSkill(): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  usePageFocus(() => field.current?.focus());
  return (
    <form class="setting add-skill" onSubmit={addSkills}>
      <input
        ref={field}
        class="field"
        aria-label="Folder or git address"
        placeholder="~/a/folder, or a git address such as github.com/owner/skills"
        spellcheck={false}
        value={source.value}
        onInput={(event) => source.value = event.currentTarget.value}
      />
      <button
        type="submit"
        class="button primary"
        aria-disabled={isAdding.value || !source.value.trim()}
      >
        {isAdding.value ? "Adding…" : "Add"}
      </button>
      <div role="status">
        <Report />
      </div>
    </form>
  );
}

function Report(): JSX.Element {
  const { value, failure } = lastAdd.value;
  if (failure) return <p class="failure">{failure}</p>;
  if (!value) {
    return <p class="faint">Pond copies every skill that it finds there, and runs nothing.</p>;
  }
  const names = (verb: string, wanted: boolean) => {
    const skills = value.added.filter(({ replaced }) => replaced === wanted);
    return skills.length ? `${verb} ${skills.map(({ name }) => `#${name}`).join(", ")}. ` : "";
  };
  return (
    <>
      <p class="good">{names("Added", false)}{names("Replaced", true)}</p>
      {value.added.flatMap(({ name, notes }) =>
        notes.map((note) => <p key={name + note} class="attention">#{name}: {note}</p>)
      )}
      {value.refused.map(({ folder, problem }) => (
        <p key={folder} class="failure">
          <code>{oneLine(folder)}</code> was not added. {problem}
        </p>
      ))}
    </>
  );
}
