import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { readAhead } from "./read_ahead.ts";

Deno.test("a slow consumer gets every value in order, in batches up to the limit, then the error", async () => {
  let count = 0;
  const next = () => count < 25 ? Promise.resolve([count++]) : Promise.reject(new Error("Over"));
  const batches = [];
  await assert.rejects(async () => {
    for await (const batch of readAhead(next, 10)) {
      batches.push(batch);
      await setImmediate();
    }
  }, /Over/);
  assert.deepEqual(batches.flat(), [...Array(25).keys()]);
  assert.equal(Math.max(...batches.map(({ length }) => length)), 10);
});
