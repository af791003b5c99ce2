/** A group's posts and changes that are not yet in its log. */
import { type Change, spanOf } from "./change.ts";
import type { Group, State } from "./state.ts";
import { FriendsError, type Unsent } from "./types.ts";

/** Their numbers in the outbox, oldest first. */
export function unsentPosts(state: State, { queue, withdrawn = [] }: Group): number[] {
  const { first, next } = spanOf(state, queue);
  return Array.from({ length: next - first }, (_, index) => first + index)
    .filter((number) => !withdrawn.includes(number));
}

/** Takes a post out of the outbox, whose first is always one that is still to be sent. */
export function dropPost(change: Change, group: Group, number: number): void {
  const gone = new Set(group.withdrawn).add(number);
  let { first } = spanOf(change.state, group.queue);
  while (gone.delete(first)) change.drop(group.queue, first++);
  group.withdrawn = [...gone].filter((number) => number > first);
}

export function withdraw(change: Change, group: Group, unsent: Unsent): void {
  const gone = new FriendsError("That is no longer waiting, so it was not withdrawn.");
  if (unsent === "leave") {
    if (!group.leaving) throw gone;
    group.leaving = false;
  } else if ("post" in unsent) {
    if (!unsentPosts(change.state, group).includes(unsent.post)) throw gone;
    dropPost(change, group, unsent.post);
  } else {
    const edit = group.edits.find(({ id }) => id === unsent.edit);
    if (!edit || (group.position === 0 && edit === group.edits[0])) throw gone;
    // Settings are replaced whole, so each later one holds the earlier ones.
    group.edits = group.edits.filter((other) =>
      edit.settings === undefined ? other !== edit : other.settings === undefined
    );
  }
}

/** What the group's sender would try next. */
export function nextUnsent(state: State, group: Group): Unsent | undefined {
  const [post] = unsentPosts(state, group);
  if (group.edits.length > 0) return { edit: group.edits[0].id };
  return post ? { post } : group.leaving ? "leave" : undefined;
}
