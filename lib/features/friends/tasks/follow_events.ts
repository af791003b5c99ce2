import type { Note } from "../api.ts";
import type { FriendsEvent } from "../service/types.ts";
import type { Outcome } from "./book.ts";
import { linkedProjects } from "./clones.ts";
import type { KnownGroup } from "./group.ts";
import { NOTES_KEPT } from "./limits.ts";
import { noteOnEvent, noteOnOutcome } from "./notes.ts";
import type { Choices } from "./record.ts";
import { endAuto } from "./take_mode.ts";

interface Batch {
  events: FriendsEvent[];
  outcomes: Outcome[];
  groups: KnownGroup[];
  me: string;
  now: number;
}

/** Edits `choices` for a batch of events, and returns the notes that it added. */
export function followEvents(choices: Choices, batch: Batch): Note[] {
  // Each roster counts, since a member or a project can go and come back while this Pond is away.
  for (const event of batch.events) {
    if (event.type !== "group-changed" || !event.roster) continue;
    const rules = choices.groups[event.group];
    const { members, settings } = event.roster;
    const projects = linkedProjects(settings).map(({ key }) => key);
    if (!rules) continue;
    Object.assign(
      rules,
      endAuto(
        rules,
        ({ project, member }) => !projects.includes(project) || !members.includes(member),
      ),
    );
  }
  // An event can come again after a crash.
  const notes = notesOn(batch).filter((note) => !choices.notes.some(({ id }) => id === note.id));
  choices.notes = [...notes.toReversed(), ...choices.notes].slice(0, NOTES_KEPT);
  return notes;
}

function notesOn({ events, outcomes, groups, me, now }: Batch): Note[] {
  const at = new Date(now).toISOString();
  const onTasks = outcomes.flatMap((outcome): Note[] => {
    const { event, post, after } = outcome;
    const group = groups.find(({ id }) => "group" in event && id === event.group);
    const text = group && noteOnOutcome(outcome, group, me);
    if (!text) return [];
    const number = after?.number ?? (post && "task" in post ? post.task : 0);
    const task = number ? { group: group.id, number } : null;
    return [{ id: `${event.number}.${number}`, text, at, task }];
  });
  const others = events.flatMap((event) => {
    const text = noteOnEvent(event);
    return text ? { id: `${event.number}`, text, at, task: null } : [];
  });
  return [...onTasks, ...others];
}
