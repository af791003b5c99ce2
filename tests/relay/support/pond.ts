import assert from "node:assert/strict";
import { delay } from "../../../lib/base/async/deadline.ts";
import { FriendsClient } from "../../../lib/features/friends/service/client.ts";
import { queueLetter } from "../../../lib/features/friends/service/friendships.ts";
import { Journal } from "../../../lib/features/friends/service/journal.ts";
import { friendOf, parseState, STATE_NAME } from "../../../lib/features/friends/service/state.ts";
import { eventually, type Scope } from "./scope.ts";
import { TestClock } from "./test_clock.ts";

/** The note of each letter that a test has sent, by its friendship, sender and sequence. */
export const NOTES = new Map();

/** A letter that changes nothing but the sequence. Its recipient ignores the note. */
export function letterWith(note: string) {
  return { type: "heads", heads: [], note };
}

/** Stands in for the sealed store. `failing` makes saves fail before they take effect. */
class MemorySecrets {
  readonly values = new Map();
  /** The notes of the letters that each saved change took, in order. */
  readonly notes = [];
  failing = false;
  saveMs = 1;

  get(name) {
    return this.values.get(name);
  }

  async set(name, value) {
    await delay(this.saveMs);
    if (this.failing) throw new Error("The keyring is locked.");
    const before = JSON.parse(this.values.get(name) ?? value).friends;
    for (const { pairing, card, received } of JSON.parse(value).friends) {
      const last = before.find((friend) => friend.pairing === pairing)?.received ?? 0;
      assert.ok(received >= last, "A friend's sequence went back.");
      for (let sequence = last + 1; sequence <= received; sequence++) {
        const note = NOTES.get(`${pairing} ${card.id} ${sequence}`);
        if (note !== undefined) this.notes.push(note);
      }
    }
    this.values.set(name, value);
  }
}

/** A real client, with what a test needs to restart it and to wait on it. */
export class Pond {
  readonly secrets = new MemorySecrets();
  readonly clock = new TestClock();
  client: FriendsClient;

  static async start(scope: Scope, name: string, address: string, secret?: string) {
    const pond = new Pond(scope.path(`${name}.db`), { address, secret });
    await pond.open();
    scope.defer(() => pond.client.close());
    await pond.client.setName(name);
    await pond.connect();
    return pond;
  }

  constructor(readonly path: string, readonly relay) {}

  get id() {
    return this.client.id;
  }

  /** All that this Pond's owner could use against the others. */
  get state() {
    return parseState(this.secrets.get(STATE_NAME));
  }

  get group() {
    return this.client.groups[0];
  }

  async open() {
    this.journal = await Journal.open(this.path, this.secrets, this.clock);
    this.client = new FriendsClient(this.journal);
  }

  connect() {
    return this.client.connect(this.relay);
  }

  async disconnect() {
    await this.client.close();
    await this.open();
  }

  /** `meanwhile` runs while the Pond is closed. */
  async restart(meanwhile = () => {}) {
    await this.client.close();
    await meanwhile();
    await this.open();
    await this.connect();
  }

  events(type?: string) {
    const all = [];
    for (let page; (page = this.client.events(all.at(-1)?.number)).length > 0;) all.push(...page);
    return all.filter((event) => !type || event.type === type);
  }

  texts(type: "letter" | "post") {
    return type === "letter" ? [...this.secrets.notes] : this.events(type).map(({ text }) => text);
  }

  problems() {
    return this.events("problem").map(({ problem }) => problem);
  }

  friend(other: Pond) {
    return this.client.friends.find(({ id }) => id === other.id);
  }

  say(other: Pond, text: string) {
    return this.journal.change((change) => {
      const friend = friendOf(change.state, other.id);
      const sequence = change.state.queues[friend.queue]?.next ?? 1;
      NOTES.set(`${friend.pairing} ${this.id} ${sequence}`, text);
      return queueLetter(change, this.journal.identity, friend, letterWith(text));
    });
  }

  post(text: string, kind = "task") {
    return this.client.post(this.group.id, { kind, text });
  }

  async until(condition) {
    const { promise, resolve } = Promise.withResolvers();
    const check = () => {
      const value = condition();
      if (value) resolve(value);
    };
    const unwatch = this.client.watch(check);
    check();
    try {
      return await eventually(`${this.client.name}: ${condition}`, promise);
    } finally {
      unwatch();
    }
  }

  gets(type: "letter" | "post", text: string) {
    return this.until(() => this.texts(type).includes(text));
  }

  reports(problem: string) {
    return this.until(() => this.events("problem").find((event) => event.problem === problem));
  }

  /** Resolves once `other` has confirmed all that was sent to them. */
  delivered(other: Pond) {
    return this.until(() => this.friend(other).unconfirmed === 0);
  }
}

export function startPonds(scope: Scope, address: string, ...names: string[]) {
  return Promise.all(names.map((name) => Pond.start(scope, name, address)));
}

export async function befriend(inviter: Pond, joiner: Pond) {
  const link = await inviter.client.invite();
  const { safetyCode } = await joiner.client.preview(link);
  await joiner.client.join(link);
  await inviter.until(() => inviter.client.friends.some((f) => f.safetyCode === safetyCode));
  await inviter.client.accept(joiner.id, safetyCode);
  await inviter.delivered(joiner);
  assert.equal(joiner.friend(inviter).stage, "friend");
  return link;
}

/** The members are the admin's friends, and not each other's. */
export async function formGroup(admin: Pond, ...members: Pond[]) {
  const group = await admin.client.createGroup("Builders");
  for (const member of members) {
    await befriend(admin, member);
    await admin.client.addMember(group, member.id);
  }
  for (const pond of [admin, ...members]) {
    await pond.until(() =>
      pond.group?.members.length === members.length + 1 && pond.group.status === "ready"
    );
  }
}

export function numbered(prefix: string, count: number) {
  return Array.from({ length: count }, (_, index) => `${prefix} ${index + 1}`);
}
