import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Group, TakeScope } from "../../../lib/features/friends/api.ts";
import { call } from "../../link/daemon.ts";
import { oneLine } from "../../model/words.ts";
import { FormDialog } from "../form_dialog.tsx";
import { MODE_WORDS, modeOf } from "../group_actions.ts";
import { postersIn } from "../model.ts";
import { PersonBlob } from "../person.tsx";

/** The ticks for Auto. Nobody is ticked at first, unless Auto has them in every project here. */
export function AutoDialog({ group, scope }: { group: Group; scope: TakeScope }): JSX.Element {
  const posters = postersIn(group);
  const project = group.projects.find(({ key }) => key === scope.project);
  const [first, ...rest] = group.auto.filter((auto) => !project || auto.project === project.key);
  const ticked = useSignal(
    first?.members.filter((id) => rest.every(({ members }) => members.includes(id))) ?? [],
  );
  const toggle = (id: string) =>
    ticked.value = ticked.value.includes(id)
      ? ticked.value.filter((other) => other !== id)
      : [...ticked.value, id];

  return (
    <FormDialog
      heading={`Auto in ${oneLine((project ?? group).name)}`}
      verb="Continue"
      footnote="Next, Pond shows what this means."
      isReady={() => ticked.value.length > 0}
      submit={() =>
        call("group.mode", { group: group.id, ...scope, mode: "auto", members: ticked.value })}
    >
      <p class="muted">
        {posters.length > 0
          ? "Tick the members whose tasks Auto may take. The others stay on Ask. It never takes a task that an agent posted, or your own."
          : "The group has nobody else whose tasks Auto could take. Its admin can add members."}
      </p>
      {posters.length > 0 && (
        <ul class="boxed-list ticks">
          {posters.map(({ id, name }, i) => {
            const own = modeOf(group, { member: id });
            return (
              <li key={id}>
                <label>
                  <input
                    type="checkbox"
                    data-autofocus={i === 0 || undefined}
                    checked={ticked.value.includes(id)}
                    onChange={() => toggle(id)}
                  />
                  <PersonBlob id={id} size={18} />
                  <span class="spacer clip">{oneLine(name)}</span>
                  {own && own !== "auto" && (
                    <span class="faint">Their own mode, {MODE_WORDS[own]}, wins</span>
                  )}
                </label>
              </li>
            );
          })}
        </ul>
      )}
    </FormDialog>
  );
}
