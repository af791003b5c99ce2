/** Three members make random moves. A seed fixes the dice, though not what the relay does first. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Refusal } from "../../lib/base/refusal.ts";
import { startRelay, UNLIMITED } from "../relay/support/relay.ts";
import { Scope } from "../relay/support/scope.ts";
import { eventually } from "../support/waiting.ts";
import { startGroup } from "./in_process.ts";

const SEEDS = Deno.env.get("POND_TEST_SEEDS")?.split(",").map(Number) ?? [1, 2, 3, 4];
const MOVES = 80;
const OPENING_MOVES = 3;

/** What one member has granted and been told, kept apart from what their Pond believes. */
class Ledger {
  autoFor = new Set();
  blocked = new Set();
  takes = new Set();
  hasGone = false;
}

class Game {
  log = [];
  /** Each is checked against every member's tasks once all have caught up. */
  claims = [];
  faults = [];
  done = [];
  #texts = 0;

  constructor(members, dice) {
    this.members = members;
    this.pick = (items) => items[dice.pop() % items.length];
    for (const member of members) {
      Object.assign(member, { ledger: new Ledger(), key: member.id });
      member.onStart = (agent) => this.#checkStart(member, agent.record.title);
    }
  }

  #checkStart({ name, ledger }, title) {
    const author = this.members.find((member) => title.startsWith(member.name));
    const isByHand = ledger.takes.has(title);
    this.done.push(isByHand ? "take" : "auto start");
    if (ledger.blocked.has(author) || !(isByHand || ledger.autoFor.has(author))) {
      this.faults.push(`${name} started "${title}" with no grant`);
    }
  }

  text(member) {
    return `${member.name} ${++this.#texts}`;
  }

  /** Notes what a request said of a post, and checks that an unsent one shows as waiting. */
  async said(member, request, claim) {
    const { sent } = await request;
    this.done.push(sent ? claim.kind : "wait");
    const item = member.group?.waiting.findLast(({ kind }) => kind === claim.kind);
    if (!sent && !member.line.isUp) assert.ok(item, "It is neither sent nor waiting.");
    this.claims.push({ ...claim, member, sent, id: sent ? null : item?.id });
  }

  async move(step) {
    const member = this.pick(this.members);
    const other = this.pick(this.members.filter((each) => each !== member));
    const tasks = member.group ? await member.tasks() : [];
    const { ledger, key } = member;
    const about = (holds, act) => () => {
      const task = this.pick(tasks.filter(holds));
      return task && act(task, task.title);
    };
    const isHeld = ({ status, taker }) => status === "taken" && taker === key;
    const usual = {
      post: () => {
        const title = this.text(member);
        return this.said(member, member.post(title), { kind: "task", title });
      },
      take: about(({ status }) => status === "open", async ({ number }, title) => {
        ledger.takes.add(title);
        await member.call("task.take", { number }).finally(() => ledger.takes.delete(title));
      }),
      finish: about(isHeld, ({ number }, title) => {
        const summary = this.text(member);
        const request = member.call("task.finish", { number, summary });
        return this.said(member, request, { kind: "finish", title, summary });
      }),
    };
    const rare = {
      giveBack: about(isHeld, ({ number }) => member.call("task.giveBack", { number })),
      cancel: about(
        ({ author }) => author === key,
        ({ number }, title) =>
          this.said(member, member.call("task.cancel", { number }), { kind: "cancel", title }),
      ),
      withdraw: async () => {
        const claim = this.pick(
          this.claims.filter(({ id }) =>
            this.members.some(({ group }) => group?.waiting.some((item) => item.id === id))
          ),
        );
        if (!claim) return;
        claim.isWithdrawn = (await claim.member.call("group.withdraw", { id: claim.id })).certain;
        if (claim.isWithdrawn) this.done.push("withdraw");
      },
      auto: async () => {
        ledger.autoFor.add(other);
        await member.call("group.limits", { atOnce: 3, aDay: 20 });
        await member.call("group.mode", { member: other.key, mode: "auto" });
      },
      connection: () => member.line.isUp ? member.goOffline() : member.goOnline(),
      restart: () => member.restart(),
    };
    const takeBack = (command, args, then) => async () => {
      await member.call(command, args);
      this.done.push(command);
      ledger.autoFor.delete(other);
      then?.();
    };
    const partings = {
      unfriend: takeBack("friends.remove", { friend: other.key }),
      block: takeBack("friends.block", { friend: other.key }, () => ledger.blocked.add(other)),
    };
    const departures = {
      remove: async () => {
        const admin = this.members.find(({ key }) => key === member.group.admin);
        const gone = admin === member ? other : member;
        await admin.call("group.remove", { member: gone.key });
        admin.ledger.autoFor.delete(gone);
        gone.ledger.hasGone = true;
      },
      leave: takeBack("group.leave", {}, () => {
        ledger.autoFor.clear();
        ledger.hasGone = true;
      }),
    };
    // Little can follow a departure, so those come last.
    const kinds = step < OPENING_MOVES
      ? { auto: rare.auto }
      : step % 9 > 0
      ? this.pick([usual, usual, rare])
      : step < MOVES * 3 / 4
      ? partings
      : departures;
    const [name, act] = this.pick(Object.entries(kinds));
    if (!member.group) return;
    this.log.push(`${member.name} ${name} ${other.name}`);
    try {
      await act();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.log.push(`  ${error.failure.code}`);
    }
  }

  /** Throws unless the members who remain are at rest, and agree with each other and the claims. */
  async check() {
    const remaining = this.members.filter(({ group }) => group);
    const keys = remaining.map(({ key }) => key);
    const views = await Promise.all(remaining.map((member) => member.tasks()));
    const known = new Map(views.flat().map((task) => [task.title, task]));
    const personOf = (id) => this.members.find(({ key }) => key === id);
    for (const [index, { group, ledger }] of remaining.entries()) {
      assert.deepEqual([group.status, group.waiting], ["ready", []]);
      assert.deepEqual(group.members.map(({ id }) => id), keys);
      const lines = (tasks) =>
        tasks.map(({ title, status, taker }) => `${title} ${status} ${taker}`).sort();
      const shown = [...known.values()].filter(({ author }) =>
        !ledger.blocked.has(personOf(author))
      );
      assert.deepEqual(lines(views[index]), lines(shown));
      for (const { taker, summary } of views[index]) {
        if (ledger.blocked.has(personOf(taker))) assert.equal(summary, null);
      }
    }
    for (const { title, status, author, taker } of known.values()) {
      if (status === "open" || status === "taken") assert.ok(keys.includes(author), title);
      if (status !== "taken") continue;
      const [poster, holder] = [personOf(author), personOf(taker)];
      assert.ok(keys.includes(taker), title);
      assert.ok(!poster.ledger.blocked.has(holder) && !holder.ledger.blocked.has(poster), title);
    }
    for (const claim of this.claims) this.#checkClaim(claim, known, remaining, views);
  }

  #checkClaim({ kind, title, summary, member, sent, isWithdrawn }, known, remaining, views) {
    const poster = this.members.find(({ name }) => title.startsWith(name));
    const sees = ({ ledger }) => !ledger.blocked.has(poster) && !ledger.blocked.has(member);
    // A block undoes a finish that its poster had not yet seen.
    if (!remaining.some(sees) || (kind === "finish" && poster.ledger.blocked.has(member))) return;
    const hasHappened = {
      task: known.has(title),
      cancel: known.get(title)?.status === "cancelled",
      finish: views.flat().some((task) => task.summary === summary),
    }[kind];
    const what = `${member.name}'s ${kind} of "${title}"`;
    if (sent) assert.ok(hasHappened, `${what} was reported, and did not happen`);
    if (isWithdrawn && kind !== "cancel") assert.ok(!hasHappened, `${what} was withdrawn`);
    const mustArrive = kind === "task" && isWithdrawn === undefined && !member.ledger.hasGone;
    if (mustArrive) assert.ok(hasHappened, `${what} was lost`);
  }
}

async function play(scope, relay, seed) {
  const dice = await fc.sample(fc.noBias(fc.nat(1e6)), { seed, numRuns: 10 * MOVES });
  const game = new Game(await startGroup(scope, relay, ["First", "Second", "Third"]), dice);
  let failure;
  try {
    for (let step = 0; step < MOVES; step++) await game.move(step);
    for (const member of game.members) await member.goOnline();
    await eventually(() => game.check().then(() => true, (error) => void (failure = error)));
    assert.deepEqual(game.faults, []);
    return game.done;
  } catch (error) {
    const cause = /^Timed out/.test(error.message) ? failure : error;
    throw new Error(`Seed ${seed}, after:\n${game.log.join("\n")}`, { cause });
  }
}

Deno.test({
  name: "members agree, nothing is reported that did not happen, and no agent starts ungranted",
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  await using scope = new Scope();
  const relay = await startRelay(scope, { flags: UNLIMITED });
  const games = await Promise.allSettled(SEEDS.map((seed) => play(scope, relay, seed)));
  const done = games.flatMap(({ reason, value }) => reason ? assert.fail(reason) : value);
  // Timing decides the rarer moves, but games in which none of these came off would prove nothing.
  const wanted = ["task", "take", "auto start", "finish", "wait", "friends.block"];
  assert.deepEqual(wanted.filter((kind) => !done.includes(kind)), []);
});
