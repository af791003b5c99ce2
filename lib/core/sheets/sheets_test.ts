import assert from "node:assert/strict";
import { Changes } from "../../base/async/changes.ts";
import { Sheets } from "./sheets.ts";

const QUESTION = {
  agent: null,
  title: "May I?",
  body: "",
  facts: [],
  grants: [{ id: "yes", label: "Yes" }],
  denyLabel: "No",
};

function setUp() {
  const clock = {
    time: 0,
    timers: [],
    now: () => clock.time,
    after: (ms, call) => (clock.timers.push({ ms, call }), () => {}),
  };
  const changes = new Changes();
  const sheets = new Sheets({ clock, changes, ensureWindow: () => Promise.resolve(), note() {} });
  const ask = (key) =>
    sheets.ask(QUESTION, { key, signal: new AbortController().signal }).catch(({ failure }) =>
      failure.code
    );
  const queued = (count) => changes.until(() => sheets.queue.length === count, {});
  return { clock, sheets, ask, queued };
}

Deno.test("no answer by the deadline means no", async () => {
  const { clock, sheets, ask, queued } = setUp();
  const answer = ask("a");
  await queued(1);
  assert.equal(clock.timers[0].ms, 120_000);
  clock.timers[0].call();
  assert.deepEqual([await answer, sheets.queue], ["no-answer", []]);
});

Deno.test("a grant after the deadline is no grant, even if the timer slept", async () => {
  const { clock, sheets, ask, queued } = setUp();
  const answer = ask("a");
  await queued(1);
  clock.time = 120_000;
  assert.throws(() => sheets.answer(sheets.queue[0].id, "yes"), /no longer open/);
  assert.equal(await answer, "no-answer");
});

Deno.test("many askers together cannot crowd out the owner", async () => {
  const { sheets, ask, queued } = setUp();
  for (let index = 0; index < 32; index++) ask(`shell ${index}`);
  assert.equal(await ask("one more"), "too-many-sheets");
  const answer = ask("owner");
  await queued(33);
  sheets.answer(sheets.queue[32].id, "yes");
  assert.equal(await answer, "yes");
});
