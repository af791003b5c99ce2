/** The one record in the sealed store. All that grants anything, and every counter, is here. */
import * as z from "zod";
import { Card, Name, Roster, Settings } from "../../../protocol/wire/bodies.ts";
import { inviteToken } from "../../../protocol/wire/invite.ts";
import { Count, Id, Key } from "../../../protocol/wire/json.ts";
import { randomText, writerOf } from "../../../protocol/wire/suite.ts";
import { FriendsError } from "./types.ts";

export const STATE_NAME = "friends";
const STATE_VERSION = 1;

const Friend = z.object({
  card: Card,
  /** One who was `declined` is kept only until the relay has the letter that says so. */
  stage: z.enum(["joining", "asking", "friend", "declined"]),
  pairing: Key,
  safetyCode: z.string(),
  /** Names the outbox, whose numbers are the letters' sequences. */
  queue: Id,
  /** What we post with. */
  token: Key,
  /** What they post with, hashed. */
  writer: Key.optional(),
  /** The last sequence taken from them. */
  received: Count,
  /** The sealed `join`, until it is answered. */
  join: z.string().optional(),
  /** When a wait for an answer ends. */
  deadline: Count.optional(),
  /** While we waited for their answer, we accepted them through a link of our own. */
  crossed: z.boolean().optional(),
  headsSent: z.object({ digest: z.string(), at: Count }).optional(),
});
export type Friend = z.infer<typeof Friend>;

/** An admin's wish. It is applied to whatever the roster is when its turn comes. */
const RosterEdit = z.object({
  id: Id,
  add: Card.optional(),
  remove: Key.optional(),
  settings: Settings.optional(),
});
export type RosterEdit = z.infer<typeof RosterEdit>;

const Group = z.object({
  /** Its name on the wire, which its founder chose. */
  id: Id,
  /** Ours alone, and new for each membership. Names the group to the app, and its outbox. */
  queue: Id,
  token: Key,
  /** Missing after a `rekey` that held no good key for us, until the next roster. */
  key: Key.optional(),
  /** Someone who has left knows `key`. */
  stale: z.boolean(),
  /** The last authentic entry. */
  position: Count,
  hash: Key,
  roster: Roster,
  edits: z.array(RosterEdit),
  leaving: z.boolean(),
  /** The friend who added us. */
  via: Key.optional(),
  welcomes: Count,
  /** Posts in the outbox, behind its first, that are not to be sent. */
  withdrawn: z.array(Count).optional(),
});
export type Group = z.infer<typeof Group>;

const State = z.object({
  version: z.literal(STATE_VERSION),
  seed: Key,
  name: Name.optional(),
  /** Rises with every save, so that a relay can ignore a request that arrives late. */
  revision: Count,
  /** Revisions whose rows may have been written but never counted. None before the first counts. */
  burned: z.array(Count),
  /** The address that our tokens have been shown to. */
  relay: z.string().optional(),
  invites: z.array(z.object({ secret: Key, expires: Count })),
  friends: z.array(Friend),
  blocked: z.array(z.object({ id: Key, name: Name })),
  groups: z.array(Group),
  /** Which rows of each queue count: from `first` up to but not including `next`. */
  queues: z.record(z.string(), z.object({ first: Count, next: Count })),
});
export type State = z.infer<typeof State>;

export function newState(): State {
  const empty = { burned: [], invites: [], friends: [], blocked: [], groups: [], queues: {} };
  return { version: STATE_VERSION, seed: randomText(), revision: 0, ...empty };
}

export function parseState(text: string): State {
  let value: { version?: unknown } | undefined;
  try {
    value = JSON.parse(text);
  } catch {
    // Reported below, without the parser's message, which quotes the text.
  }
  if (typeof value?.version === "number" && value.version > STATE_VERSION) {
    throw new FriendsError("A newer Pond saved these friends. Update Pond to use them.");
  }
  const state = State.safeParse(value);
  if (!state.success) throw new FriendsError("The saved friends and keys cannot be read.");
  return state.data;
}

/** Who may post to our inbox, and until when. */
export function writersOf({ invites, friends }: State): { writer: string; expires?: number }[] {
  return [
    ...invites.map(({ secret, expires }) => ({ writer: writerOf(inviteToken(secret)), expires })),
    ...friends.flatMap(({ writer }) => writer ? { writer } : []),
  ];
}

/** Friends, and those who wait for an answer. */
export function peopleOf({ friends }: State): Friend[] {
  return friends.filter(({ stage }) => stage !== "declined");
}

export function friendOf(state: State, id: string): Friend | undefined {
  return state.friends.find(({ card, stage }) => card.id === id && stage === "friend");
}

export function isBlocked(state: State, id: string): boolean {
  return state.blocked.some((person) => person.id === id);
}

export function isMember(roster: Roster, id: string): boolean {
  return roster.members.some((card) => card.id === id);
}

export function historyOf(group: Group): string {
  return `${group.queue} history`;
}
