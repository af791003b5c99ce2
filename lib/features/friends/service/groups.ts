/** How this Pond makes, joins, edits and forgets groups, as changes to the state. */
import type { Card, Roster, Welcome } from "../../../protocol/wire/bodies.ts";
import { NO_ENTRY } from "../../../protocol/wire/entry.ts";
import { ID_BYTES } from "../../../protocol/wire/json.ts";
import { MAX_GROUPS, MAX_MEMBERS } from "../../../protocol/wire/limits.ts";
import type { AppendRequest } from "../../../protocol/wire/requests.ts";
import { randomText } from "../../../protocol/wire/suite.ts";
import { type Change, lengthOf, spanOf } from "./change.ts";
import { HISTORY, MAX_GROUPS_PER_FRIEND, MAX_ROSTER_CHANGES } from "./limits.ts";
import { dropPost } from "./outbox.ts";
import { type Group, historyOf, type RosterEdit, type State } from "./state.ts";
import { FriendsError } from "./types.ts";

/** A row of a group's history. Our own entries are kept whole, for a relay that loses them. */
export interface Remembered {
  hash: string;
  own?: AppendRequest;
}

export function groupOf(state: State, id: string): Group {
  const group = state.groups.find((each) => each.queue === id);
  if (!group) throw new FriendsError("You are not in that group.");
  return group;
}

export function createGroup({ state }: Change, me: Card, name: string): string {
  if (state.groups.length >= MAX_GROUPS) {
    throw new FriendsError(`You can be in up to ${MAX_GROUPS} groups. Leave one first.`);
  }
  const queue = randomText(ID_BYTES);
  state.groups.push({
    id: randomText(ID_BYTES),
    queue,
    token: randomText(),
    key: randomText(),
    stale: false,
    position: 0,
    hash: NO_ENTRY,
    roster: { name, settings: "", admin: me.id, members: [me] },
    edits: [{ id: randomText(ID_BYTES) }],
    leaving: false,
    welcomes: 0,
  });
  return queue;
}

export function queueEdit(state: State, me: string, id: string, edit: Omit<RosterEdit, "id">) {
  const group = groupOf(state, id);
  // Counted over all groups, since edits are kept in the sealed record. A removal always has room.
  const waiting = state.groups.flatMap(({ edits }) => edits).length;
  if (!edit.remove && waiting >= MAX_ROSTER_CHANGES) {
    throw new FriendsError("Too many changes to groups are waiting for the relay.");
  }
  if (group.roster.admin !== me) throw new FriendsError("Only the group's admin can do that.");
  if (group.leaving) throw new FriendsError("You are leaving that group.");
  if (edit.remove === me) throw new FriendsError("To remove yourself, leave the group.");
  const before = group.edits.reduce(applyEdit, group.roster);
  const after = applyEdit(before, edit);
  if (edit.remove && after.members.length === before.members.length) {
    throw new FriendsError("That person is not in the group.");
  }
  if (after.members.length > MAX_MEMBERS) {
    throw new FriendsError(`A group has up to ${MAX_MEMBERS} members.`);
  }
  group.edits.push({ id: randomText(ID_BYTES), ...edit });
}

/** A member who is added again keeps their place, which is their turn to be admin. */
export function applyEdit(roster: Roster, edit: Omit<RosterEdit, "id">): Roster {
  const { add, remove, settings = roster.settings } = edit;
  const members = roster.members.filter(({ id }) => id !== remove);
  if (add && !members.some(({ id }) => id === add.id)) members.push(add);
  return { ...roster, settings, members };
}

/** The roster once `id` has left, or undefined if nobody remains. */
export function afterLeave(roster: Roster, id: string): Roster | undefined {
  const members = roster.members.filter((card) => card.id !== id);
  if (members.length === 0) return;
  return { ...roster, members, admin: roster.admin === id ? members[0].id : roster.admin };
}

export function hasCard(roster: Roster, { id, sealKey }: Pick<Card, "id" | "sealKey">): boolean {
  return roster.members.some((card) => card.id === id && card.sealKey === sealKey);
}

export function takeWelcome(change: Change, me: Card, from: Card, welcome: Welcome): void {
  const { state } = change;
  const { group: id, token, key, position, hash, roster } = welcome;
  const known = state.groups.find((group) => group.id === id);
  const allowed = known
    ? known.roster.admin === from.id && known.token === token
    : state.groups.length < MAX_GROUPS &&
      state.groups.filter(({ via }) => via === from.id).length < MAX_GROUPS_PER_FRIEND;
  if (!allowed || roster.admin !== from.id || !hasCard(roster, from) || !hasCard(roster, me)) {
    return change.report("unusable", { friend: from.id });
  }
  if (known && position <= known.position) return;
  const welcomes = (known?.welcomes ?? 0) + 1;
  const fresh = { token, key, stale: false, position, hash, roster, welcomes };
  if (!known) {
    const queue = randomText(ID_BYTES);
    const group = { id, queue, edits: [], leaving: false, via: from.id, ...fresh };
    state.groups.push(group);
    remember(change, group, { hash });
    return change.emit({ type: "group-joined", group: queue });
  }
  const about = { group: known.queue };
  if (position > known.position + 1) {
    change.emit({ type: "problem", problem: "gap", ...about });
    change.drop(historyOf(known), known.position);
    // Our next post may be among the entries skipped. Sending it again could make it act twice.
    if (lengthOf(state, known.queue) > 0) {
      dropPost(change, known, spanOf(state, known.queue).first);
      change.emit({ type: "problem", problem: "lost", ...about });
    }
  }
  Object.assign(known, fresh);
  remember(change, known, { hash });
  announceRoster(change, known, position);
}

/** Tells the app who the members are from `position` on. */
export function announceRoster(change: Change, { queue, roster }: Group, position: number): void {
  const members = roster.members.map(({ id }) => id);
  const { settings } = roster;
  change.emit({ type: "group-changed", group: queue, roster: { position, members, settings } });
}

/** Adds the entry at the group's position to its history. */
export function remember(change: Change, group: Group, entry: Remembered): void {
  const history = historyOf(group);
  const start = lengthOf(change.state, history) === 0
    ? group.position
    : group.position - HISTORY + 1;
  change.push(history, entry, group.position);
  change.drop(history, start - 1);
}

export function dropGroup(change: Change, group: Group, reason: "left" | "removed"): void {
  const { state } = change;
  state.groups = state.groups.filter((each) => each !== group);
  delete state.queues[group.queue];
  delete state.queues[historyOf(group)];
  change.emit({ type: "group-left", group: group.queue, name: group.roster.name, reason });
}
