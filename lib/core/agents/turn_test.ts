import assert from "node:assert/strict";
import { MAX_HOLD_MS, Turn } from "./turn.ts";

function rig(work = (_hook) => {}) {
  const seen = [];
  const timers = new Map();
  const clock = {
    time: 0,
    now: () => clock.time,
    after(ms, then) {
      timers.set(then, ms);
      return () => timers.delete(then);
    },
  };
  const run = async (hook) => {
    await work(hook);
    seen.push(hook);
  };
  return { seen, timers, clock, turn: new Turn({ clock, run, onLate: () => seen.push("late") }) };
}

Deno.test("a dialog neither starts a turn nor ends one", async () => {
  const { turn, seen } = rig();
  const statuses = "starting needs-you idle working needs-you working idle idle working failed";
  for (const status of `${statuses} stopped`.split(" ")) turn.follow(status);
  await turn.settled();
  const once = ["beforeTurn", "turnStarted", "turnEnded"];
  assert.deepEqual(seen, [...once, ...once]);
});

Deno.test("a prompt waits for the last turn's end and its own start, in either order of news", async () => {
  const { turn, seen, clock } = rig(() => new Promise((done) => setTimeout(done)));
  await turn.announce();
  await turn.announce({ isRepeat: true });
  assert.deepEqual(seen.splice(0), ["beforeTurn"]);
  clock.time += 60_000;
  await turn.announce({ isRepeat: true });
  for (const status of ["working", "idle", "working"]) turn.follow(status);
  await turn.announce({ isRepeat: true });
  assert.deepEqual(seen, ["beforeTurn", "turnStarted", "turnEnded", "beforeTurn", "turnStarted"]);
});

Deno.test("a hook that hangs holds a prompt only so long", async () => {
  const { turn, seen, timers } = rig(() => new Promise(() => {}));
  const announced = turn.announce();
  for (const [then, ms] of timers) if (ms === MAX_HOLD_MS) then();
  await announced;
  assert.deepEqual(seen, ["late"]);
});
