/** How friendships start and end, as changes to the state. */
import { type Card, Join, type Letter } from "../../../protocol/wire/bodies.ts";
import { type Bytes, toBase64, WireError } from "../../../protocol/wire/bytes.ts";
import {
  friendshipOf,
  type Invite,
  inviteToken,
  pairingOf,
  safetyCode,
} from "../../../protocol/wire/invite.ts";
import { openItem, sealItem } from "../../../protocol/wire/item.ts";
import { fromJson, ID_BYTES, toJson } from "../../../protocol/wire/json.ts";
import { INVITE_MS, MAX_FRIENDS, MAX_INVITES } from "../../../protocol/wire/limits.ts";
import {
  type Identity,
  label,
  randomText,
  sealTo,
  writerOf,
} from "../../../protocol/wire/suite.ts";
import { type Change, spanOf } from "./change.ts";
import { applyEdit } from "./groups.ts";
import { ANSWER_MS, MAX_BLOCKS } from "./limits.ts";
import { type Friend, isBlocked, isMember, peopleOf, type State } from "./state.ts";
import { FriendsError } from "./types.ts";

const NO_ROOM = `You can have up to ${MAX_FRIENDS} friends. Remove one first.`;

export function addInvite(change: Change): State["invites"][number] {
  const { state, now } = change;
  expire(change);
  if (peopleOf(state).length >= MAX_FRIENDS) throw new FriendsError(NO_ROOM);
  if (state.invites.length >= MAX_INVITES) {
    throw new FriendsError(
      `You have ${MAX_INVITES} unused invite links. Choose “Cancel unused invite links” in Commands, or wait for one to expire.`,
    );
  }
  const invite = { secret: randomText(), expires: now + INVITE_MS };
  state.invites.push(invite);
  return invite;
}

/** Throws, saying why, unless this Pond may use the invite. */
export function checkInvite(state: State, me: Card, invite: Invite, now: number): void {
  if (invite.card.id === me.id) throw new FriendsError("This is your own invite link.");
  if (isBlocked(state, invite.card.id)) throw new FriendsError("You blocked this link's sender.");
  if (now >= invite.expires) throw new FriendsError("This invite has expired. Ask for a new one.");
  const code = safetyCode(pairingOf(invite.secret), invite.card, me);
  if (state.friends.some((friend) => friend.safetyCode === code)) {
    throw new FriendsError("You have already used this invite.");
  }
  if (peopleOf(state).length >= MAX_FRIENDS) throw new FriendsError(NO_ROOM);
}

/** The record of a friendship that we ask for, with its sealed `join`. */
export async function joining(
  identity: Identity,
  me: Card,
  invite: Invite,
  now: number,
): Promise<Friend & { join: string }> {
  const [pairing, token] = [pairingOf(invite.secret), randomText()];
  const item = { kind: "join", sequence: 0, body: toJson({ card: me, token }) } as const;
  return {
    card: invite.card,
    stage: "joining",
    pairing: friendshipOf(pairing, token),
    safetyCode: safetyCode(pairing, invite.card, me),
    queue: randomText(ID_BYTES),
    token: inviteToken(invite.secret),
    writer: writerOf(token),
    received: 0,
    join: toBase64(await sealItem(identity, { card: invite.card, pairing }, item)),
    deadline: Math.min(invite.expires, now + INVITE_MS) + ANSWER_MS,
  };
}

/** Throws `WireError`, leaving the invite open, unless the `join` is authentic. */
export async function takeJoin(
  change: Change,
  { identity, card: me }: { identity: Identity; card: Card },
  { secret, expires }: State["invites"][number],
  sealed: Bytes,
): Promise<void> {
  const { state } = change;
  const pairing = pairingOf(secret);
  const item = await openItem(identity, pairing, sealed);
  const { card, token } = fromJson(Join, item.body);
  if (item.kind !== "join" || item.sequence !== 0 || item.sender !== card.id || card.id === me.id) {
    throw new WireError("This is not a join from the card's owner.");
  }
  // A card to which nothing can be sealed would leave a friend who cannot be answered.
  await sealTo(card.sealKey, label("key check"), new Uint8Array());
  state.invites = state.invites.filter((invite) => invite.secret !== secret);
  if (isBlocked(state, card.id)) return;
  if (peopleOf(state).length >= MAX_FRIENDS) return change.report("unusable");
  addPending(change, {
    card,
    stage: "asking",
    pairing: friendshipOf(pairing, token),
    safetyCode: safetyCode(pairing, me, card),
    queue: randomText(ID_BYTES),
    token,
    received: 0,
    deadline: expires + ANSWER_MS,
  });
  change.emit({ type: "friend-asking", friend: card.id });
}

/** A person has at most one wait in each direction; a newer one replaces it. */
export function addPending(change: Change, friend: Friend): void {
  dropFriends(change, ({ card, stage }) => card.id === friend.card.id && stage === friend.stage);
  change.state.friends.push(friend);
}

/** `code` is the one that the owner saw, so a request that changed meanwhile is not accepted. */
export async function accept(change: Change, me: Identity, id: string, code: string) {
  expire(change);
  const friend = change.state.friends.find(({ card, stage, safetyCode }) =>
    card.id === id && stage === "asking" && safetyCode === code
  );
  if (!friend) throw new FriendsError("That request is no longer waiting. Send a new invite.");
  const token = randomText();
  friend.writer = writerOf(token);
  const ours = change.state.friends.find(({ card, stage }) =>
    card.id === id && stage === "joining"
  );
  if (ours) ours.crossed = true;
  dropFriends(change, (other) => other.card.id === id && other.stage === "friend");
  befriend(change, friend);
  await queueLetter(change, me, friend, { type: "accept", token });
}

/** Tells someone who is asking that the answer is no, and ends our own wait for them. */
export async function decline(change: Change, me: Identity, id: string): Promise<void> {
  const { friends } = change.state;
  const asking = friends.find(({ card, stage }) => card.id === id && stage === "asking");
  const untold = friends.filter(({ stage }) => stage === "declined").slice(1 - MAX_INVITES);
  dropFriends(
    change,
    (friend) =>
      friend.stage === "declined"
        ? !untold.includes(friend)
        : friend.card.id === id && friend.stage === "joining",
  );
  if (!asking) return;
  asking.stage = "declined";
  await queueLetter(change, me, asking, { type: "decline" });
}

/** When each has accepted the other through their own link, both keep the lower id's. */
export function takeAccept(change: Change, me: string, friend: Friend, token: string): void {
  if (friend.crossed && me < friend.card.id) return dropFriends(change, (each) => each === friend);
  dropFriends(change, (other) => other !== friend && other.card.id === friend.card.id);
  friend.token = token;
  befriend(change, friend);
}

function befriend(change: Change, friend: Friend): void {
  friend.stage = "friend";
  delete friend.join;
  delete friend.deadline;
  delete friend.crossed;
  change.emit({ type: "friend-added", friend: friend.card.id });
}

export async function queueLetter(change: Change, me: Identity, friend: Friend, letter: Letter) {
  const sequence = spanOf(change.state, friend.queue).next;
  const sealed = await sealItem(me, friend, { kind: "letter", sequence, body: toJson(letter) });
  change.push(friend.queue, toBase64(sealed));
}

export function dropFriends({ state }: Change, matches: (friend: Friend) => boolean): void {
  for (const friend of state.friends.filter(matches)) delete state.queues[friend.queue];
  state.friends = state.friends.filter((friend) => !matches(friend));
}

/** Blocks a friend, someone who is asking, or a member of one of our groups. */
export function block(change: Change, me: string, id: string): void {
  const { state } = change;
  if (id === me) throw new FriendsError("You cannot block yourself.");
  if (isBlocked(state, id)) return;
  const person = [
    ...state.friends.map(({ card }) => card),
    ...state.groups.flatMap(({ roster }) => roster.members),
  ].find((card) => card.id === id);
  if (!person) throw new FriendsError("You do not know anyone with that id.");
  if (state.blocked.length >= MAX_BLOCKS) {
    throw new FriendsError(`You can block up to ${MAX_BLOCKS} people. Unblock one first.`);
  }
  state.blocked.push({ id, name: person.name });
  endFriendship(change, me, id);
}

/** Also takes back any wish to add them to a group, which may be on its way already. */
export function endFriendship(change: Change, me: string, id: string): void {
  dropFriends(change, ({ card }) => card.id === id);
  for (const { roster, edits } of change.state.groups) {
    const isComing = !isMember(roster, id) && isMember(edits.reduce(applyEdit, roster), id);
    if (isComing && roster.admin === me) edits.push({ id: randomText(ID_BYTES), remove: id });
  }
}

/** Forgets the unanswered requests whose time is up, and invites that no join can still use. */
export function expire(change: Change): void {
  const { state, now } = change;
  state.invites = state.invites.filter(({ expires }) => expires + ANSWER_MS > now);
  dropFriends(change, ({ deadline }) => deadline !== undefined && deadline <= now);
}

/**
 * An invite outlives its link only so that a join posted in time can wait for a Pond that is away.
 * Once a stream has brought all that waited, that reason is gone.
 */
export function closeExpiredInvites({ state, now }: Change): void {
  state.invites = state.invites.filter(({ expires }) => expires > now);
}
