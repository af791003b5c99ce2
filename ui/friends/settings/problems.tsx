import type { JSX } from "preact";
import type { FriendsState } from "../../../lib/features/friends/api.ts";
import { oneLine } from "../../model/words.ts";
import { Age } from "../../parts/time.tsx";
import { Section, Setting } from "../../settings/controls.tsx";
import { findGroup, friends } from "../model.ts";
import { PROBLEMS } from "../trouble.ts";

export function Problems({ problems }: Pick<FriendsState, "problems">): JSX.Element | null {
  if (problems.length === 0) return null;
  const people = [...friends.value.friends, ...friends.value.groups.flatMap((g) => g.members)];
  return (
    <Section title="Recent problems">
      {problems.map(({ problem, friend, group, at }, i) => {
        const where = [findGroup(group ?? null), people.find(({ id }) => id === friend)]
          .flatMap((named) => named ? oneLine(named.name) : []).join(", ");
        const { what, next } = PROBLEMS[problem];
        return (
          <Setting key={i} label={where ? `${what} (${where})` : what} hint={next}>
            <Age since={at} />
          </Setting>
        );
      })}
    </Section>
  );
}
