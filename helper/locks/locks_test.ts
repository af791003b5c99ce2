import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Leases } from "./leases.ts";
import { Takeover } from "./takeover.ts";
import { Turns } from "./turns.ts";

const { signal } = new AbortController();
const flush = () => new Promise((resolve) => setImmediate(resolve));

/** A clock that moves only when it is told to. */
function stillClock() {
  const timers = new Set();
  let now = 0;
  return {
    now: () => now,
    after(ms, call) {
      const timer = { due: now + ms, call };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    async advance(ms) {
      now += ms;
      for (const timer of [...timers]) if (timer.due <= now && timers.delete(timer)) timer.call();
      await flush();
    },
  };
}

/** Follows a promise: "waiting", "done", or its refusal's code. */
function follow(promise) {
  const state = { is: "waiting" };
  promise.then(() => state.is = "done", (error) => state.is = error.failure?.code ?? "aborted");
  return state;
}

const standing = (states) => states.map(({ is }) => is);

Deno.test("agents that want one app get it in order, and wait 60 seconds at most", async () => {
  const clock = stillClock();
  const leases = new Leases(clock);
  const asks = ["a", "b", "c"].map((agent) => follow(leases.take(agent, "editor", signal)));
  await clock.advance(59_999);
  assert.deepEqual(standing(asks), ["done", "waiting", "waiting"]);
  leases.release("a");
  await clock.advance(1);
  assert.deepEqual(standing(asks), ["done", "done", "computer-busy"]);
});

Deno.test("four agents hold leases at once, and one that gives up leaves the line", async () => {
  const leases = new Leases(stillClock());
  const leaving = new AbortController();
  const asks = [0, 1, 2, 3, 4, 5].map((agent) =>
    follow(leases.take(agent, `app ${agent}`, agent === 4 ? leaving.signal : signal))
  );
  await flush();
  assert.deepEqual(standing(asks.slice(3)), ["done", "waiting", "waiting"]);
  leaving.abort();
  leases.release(0);
  await flush();
  assert.deepEqual(standing(asks.slice(4)), ["aborted", "done"]);
});

Deno.test("whatever agents do, no app has two holders, and a free one is never waited for", async () => {
  const moves = fc.array(fc.tuple(fc.nat(6), fc.option(fc.constantFrom(..."uvwxyz"))), {
    maxLength: 40,
  });
  await fc.assert(fc.asyncProperty(moves, async (moves) => {
    const leases = new Leases(stillClock());
    const wants = new Map();
    for (const [agent, app] of moves) {
      if (wants.get(agent)?.state.is === "waiting") continue;
      if (app) wants.set(agent, { app, state: follow(leases.take(agent, app, signal)) });
      else wants.delete(agent), leases.release(agent);
      await flush();
      const apps = (is) =>
        [...wants.values()].filter(({ state }) => state.is === is).map(({ app }) => app);
      const held = apps("done");
      assert.ok(held.length <= 4 && new Set(held).size === held.length);
      assert.ok(held.length === 4 || apps("waiting").every((app) => held.includes(app)));
    }
  }));
});

Deno.test("turns run alone and in order, past one that fails", async () => {
  const clock = stillClock();
  const turns = new Turns(clock);
  const [log, first] = [[], Promise.withResolvers()];
  const runs = [() => first.promise, () => log.push(2), () => log.push(3)]
    .map((job) => follow(turns.run(signal, job)));
  await clock.advance(1000);
  assert.deepEqual(log, []);
  first.reject(new Error());
  await flush();
  assert.deepEqual([log, standing(runs)], [[2, 3], ["aborted", "done", "done"]]);
});

function takeoverOn(clock) {
  const [inputs, stops] = [[], []];
  const parts = { clock, userInput: () => inputs.splice(0), stop: (whom) => stops.push(whom) };
  return { inputs, stops, takeover: new Takeover(parts) };
}

Deno.test("a click or a key pauses for 3 seconds from the last one", async () => {
  const clock = stillClock();
  const { inputs, stops, takeover } = takeoverOn(clock);
  assert.equal(takeover.check(), false);
  inputs.push("click");
  const quiet = follow(takeover.quiet(signal));
  await clock.advance(2000);
  inputs.push("key");
  takeover.check();
  await clock.advance(2999);
  assert.equal(quiet.is, "waiting");
  await clock.advance(1);
  assert.deepEqual([quiet.is, stops], ["done", []]);
});

Deno.test("an agent waits 60 seconds for a busy user, and the stop keys say whom they stop", async () => {
  const clock = stillClock();
  const { inputs, stops, takeover } = takeoverOn(clock);
  inputs.push("escape", "control-escape");
  const quiet = follow(takeover.quiet(signal));
  assert.deepEqual(stops, ["driving", "all"]);
  for (let second = 0; second < 60; second += 3) {
    assert.equal(quiet.is, "waiting");
    inputs.push("key");
    await clock.advance(3000);
  }
  assert.equal(quiet.is, "computer-owner-active");
});
