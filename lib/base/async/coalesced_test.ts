import assert from "node:assert/strict";
import { setImmediate as settle } from "node:timers/promises";
import { Coalesced } from "./coalesced.ts";

Deno.test("a burst of requests costs one more run, and none runs unasked", async () => {
  const [runs, rests] = [[], []];
  let now = 0;
  const clock = { now: () => now, after: (ms, call) => rests.push({ ms, call }) };
  const scans = new Coalesced(() => new Promise((done) => runs.push(done)), { clock, restMs: 100 });
  const first = scans.request();
  const burst = Array.from({ length: 200 }, () => scans.request());
  now = 700;
  runs[0]();
  await first;
  assert.deepEqual([runs.length, rests[0].ms], [1, 700]);

  rests[0].call();
  await settle();
  runs[1]();
  await Promise.all(burst);
  rests[1].call();
  await settle();
  assert.deepEqual([runs.length, rests.length], [2, 2]);
});

Deno.test("a night's sleep during a run does not put off the next for as long", async () => {
  const rests = [];
  let now = 0;
  const clock = { now: () => now, after: (ms) => rests.push(ms) };
  const sleep = () => Promise.resolve(now += 8 * 3600_000);
  await new Coalesced(sleep, { clock, restMs: 100 }).request();
  assert.deepEqual(rests, [30_000]);
});
