import type { Message, Post } from "../../../protocol/wire/bodies.ts";
import { ID_BYTES } from "../../../protocol/wire/json.ts";
import { randomText } from "../../../protocol/wire/suite.ts";
import { EVENTS, lengthOf } from "./change.ts";
import { accept, block, decline, endFriendship } from "./friendships.ts";
import { createGroup, dropGroup, groupOf, queueEdit } from "./groups.ts";
import { checkGroupName, checkMessage, checkName, checkRelay, checkSettings } from "./input.ts";
import { createInvite, previewInvite, useInvite } from "./invites.ts";
import type { Journal } from "./journal.ts";
import { MAX_OUTBOX } from "./limits.ts";
import { Link, type RelaySettings } from "./link.ts";
import { withdraw } from "./outbox.ts";
import { type Friend, friendOf, type State } from "./state.ts";
import {
  type Connection,
  type FriendInfo,
  FriendsError,
  type FriendsEvent,
  type GroupInfo,
  type InvitePreview,
  type Person,
  type Unsent,
} from "./types.ts";
import { eventsAfter, friendInfos, groupInfos } from "./views.ts";

/**
 * A Pond's side of Friends. A method that changes something resolves once the change is durable
 * here; the relay hears of it when it can be reached. Refusals are `FriendsError`s. Only one client
 * may use the same journal at a time.
 */
export class FriendsClient {
  readonly #journal: Journal;
  readonly #watchers = new Set<() => void>();
  #link?: Link;
  #stopping: Promise<unknown> = Promise.resolve();

  /** Makes no connection. */
  constructor(journal: Journal) {
    this.#journal = journal;
    journal.watch(() => this.#changed());
  }

  get id(): string {
    return this.#journal.identity.id;
  }

  get name(): string | undefined {
    return this.#journal.state.name;
  }

  get connection(): Connection {
    return this.#link?.connection ?? { state: "off" };
  }

  get friends(): FriendInfo[] {
    return friendInfos(this.#journal.state, this.#link);
  }

  get blocked(): Person[] {
    return structuredClone(this.#journal.state.blocked);
  }

  get groups(): GroupInfo[] {
    return groupInfos(this.#journal.state, this.#link);
  }

  /** Calls `watcher` when anything above, or `events`, may have changed. Returns its undo. */
  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** A page of the events not yet acknowledged, from after the number `after`. */
  events(after = 0): FriendsEvent[] {
    return eventsAfter(this.#journal, after);
  }

  /** Forgets the events up to and including `number`. */
  async acknowledge(number: number): Promise<void> {
    if (!Number.isSafeInteger(number)) throw new FriendsError("An event's number is an integer.");
    await this.#journal.change((change) => change.drop(EVENTS, number));
  }

  /** The name in later invites and joins. Present friends keep the one that they know. */
  setName(name: string): Promise<void> {
    return this.#journal.change(({ state }) => void (state.name = checkName(name)));
  }

  /** Stays connected, retrying as needed, until `close`. Replaces any earlier relay. */
  async connect(relay: RelaySettings): Promise<void> {
    const settings = checkRelay(relay);
    await this.#journal.change(({ state, onSaved }) => {
      const inUse = state.invites.length + state.friends.length + state.groups.length > 0;
      const elsewhere = state.relay !== undefined && state.relay !== settings.address;
      if (inUse && elsewhere && !relay.moved) {
        throw new FriendsError(
          "Your friends are at another address. Confirm that this is the same relay, or go back.",
        );
      }
      state.relay = settings.address;
      onSaved.push(() => this.#replaceLink(settings));
    });
  }

  /** Tries the relay now rather than after the back-off, as when the network has come back. */
  retry(): void {
    this.#link?.retry();
  }

  close(): Promise<void> {
    this.#watchers.clear();
    return this.#journal.close(() => {
      this.#replaceLink();
      return this.#stopping;
    });
  }

  async invite(): Promise<string> {
    return await createInvite(this.#journal, this.#connected());
  }

  cancelInvites(): Promise<void> {
    return this.#journal.change(({ state }) => void (state.invites = []));
  }

  /** What to show before `join`. Sends nothing. */
  preview(link: string): Promise<InvitePreview> {
    return previewInvite(this.#journal, link);
  }

  /** Resolves to whether the relay has the request. If not, it is sent again. */
  async join(link: string): Promise<boolean> {
    return await useInvite(this.#journal, this.#connected(), link);
  }

  /** Adds someone who is `asking`. `safetyCode` is the one that the owner was shown. */
  accept(id: string, safetyCode: string): Promise<void> {
    return this.#journal.change((change) => accept(change, this.#journal.identity, id, safetyCode));
  }

  /** Ends a wait on either side, and keeps any friendship that there already is. */
  decline(id: string): Promise<void> {
    return this.#journal.change((change) => decline(change, this.#journal.identity, id));
  }

  remove(id: string): Promise<void> {
    return this.#journal.change((change) => endFriendship(change, this.id, id));
  }

  block(id: string): Promise<void> {
    return this.#journal.change((change) => block(change, this.id, id));
  }

  unblock(id: string): Promise<void> {
    return this.#journal.change(({ state }) => {
      state.blocked = state.blocked.filter((person) => person.id !== id);
    });
  }

  createGroup(name: string): Promise<string> {
    return this.#journal.change((change) =>
      createGroup(change, this.#journal.card, checkGroupName(name))
    );
  }

  /** Also brings back a member who is stuck behind a gap. */
  addMember(group: string, friend: string): Promise<void> {
    return this.#journal.change(({ state }) => {
      const { card } = withRoom(state, needFriend(state, friend));
      queueEdit(state, this.id, group, { add: card });
    });
  }

  removeMember(group: string, member: string): Promise<void> {
    return this.#journal.change(({ state }) =>
      queueEdit(state, this.id, group, { remove: member })
    );
  }

  /** Sets what the admin signs besides the members. Like every roster, it changes the key. */
  editGroup(group: string, settings: string): Promise<void> {
    return this.#journal.change(({ state }) =>
      queueEdit(state, this.id, group, { settings: checkSettings(settings) })
    );
  }

  /** Resolves to the `id` that the post's event will have, once it has its place in the log. */
  post(id: string, message: Message): Promise<string> {
    return this.#journal.change((change) => {
      const group = withRoom(change.state, groupOf(change.state, id));
      if (group.leaving) throw new FriendsError("You are leaving that group.");
      const post = { id: randomText(ID_BYTES), time: change.now, ...checkMessage(message) };
      change.push(group.queue, post);
      return post.id;
    });
  }

  /** Undefined if it is no longer in the outbox, or cannot be read. */
  unsentPost(id: string, number: number): Post | undefined {
    return this.#journal.read<Post>(id, number);
  }

  /** Resolves to whether it is certain never to arrive. One that was tried may have arrived. */
  async withdraw(id: string, unsent: Unsent): Promise<boolean> {
    const journal = this.#journal;
    await journal.change((change) => withdraw(change, groupOf(change.state, id), unsent));
    return !journal.wasAttempted(id, unsent);
  }

  /** Leaves after what is queued has been sent. The others then change the key. */
  leaveGroup(id: string): Promise<void> {
    return this.#journal.change(({ state }) => void (groupOf(state, id).leaving = true));
  }

  /** Drops a group that is stuck. The others are not told, so their key stays as it is. */
  forgetGroup(id: string): Promise<void> {
    return this.#journal.change((change) => dropGroup(change, groupOf(change.state, id), "left"));
  }

  #connected(): Link {
    if (!this.#link) throw new FriendsError("Turn on Friends and set a relay first.");
    return this.#link;
  }

  #replaceLink(settings?: RelaySettings): void {
    this.#stopping = Promise.all([this.#stopping, this.#link?.stop()]);
    this.#link = settings && new Link(this.#journal, settings, () => this.#changed());
  }

  /** In a microtask, so that a watcher's own failure cannot be taken for a failed save. */
  #changed(): void {
    for (const watcher of this.#watchers) {
      queueMicrotask(() => this.#watchers.has(watcher) && watcher());
    }
  }
}

function needFriend(state: State, id: string): Friend {
  const friend = friendOf(state, id);
  if (!friend) throw new FriendsError("That person is not your friend.");
  return friend;
}

function withRoom<Owner extends { queue: string }>(state: State, owner: Owner): Owner {
  if (lengthOf(state, owner.queue) < MAX_OUTBOX) return owner;
  throw new FriendsError(`${MAX_OUTBOX} items are already waiting to be delivered there.`);
}
