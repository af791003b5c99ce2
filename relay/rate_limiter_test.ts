import assert from "node:assert/strict";
import { MAX_RATE_KEYS } from "./limits.ts";
import { RateLimiter, RecentMap } from "./rate_limiter.ts";

Deno.test("a key gets its burst, then its rate, and never saves up more", () => {
  const clock = { time: 0, now: () => clock.time };
  const limiter = new RateLimiter({ everyMs: 100, burst: 3 }, clock);
  const allowed = (key) =>
    Array.from({ length: 10 }, () => limiter.take(key)).filter(Boolean).length;
  assert.deepEqual([allowed("a"), allowed("a"), allowed("b")], [3, 0, 3]);
  clock.time += 250;
  assert.equal(allowed("a"), 2);
  clock.time += 1e6;
  assert.equal(allowed("a"), 3);
  clock.time = 0;
  assert.equal(allowed("a"), 0);
});

Deno.test("old keys are forgotten, and one in use is not", () => {
  const map = new RecentMap();
  map.set("old", 1);
  map.set("busy", 0);
  for (let count = 0; count < MAX_RATE_KEYS; count++) {
    map.set(String(count), 1);
    map.set("busy", map.get("busy") + 1);
  }
  assert.deepEqual([map.get("old"), map.get("busy")], [undefined, MAX_RATE_KEYS]);
});
