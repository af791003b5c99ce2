import assert from "node:assert/strict";
import * as fc from "fast-check";
import { listOf } from "./paths.ts";
import { difference } from "./snapshots.ts";

Deno.test("two long lists of paths differ by exactly what came and went", async () => {
  const names = fc.array(fc.nat(1500).map((n) => `folder/${n}`), { maxLength: 6 });
  const tracked = Array.from({ length: 1000 }, (_, n) => `folder/${n}`);
  for (const lists of await fc.sample(fc.tuple(names, names, names), { seed: 18, numRuns: 100 })) {
    const [some, others, removed] = lists;
    const before = new Set([...some, ...tracked]);
    const kept = tracked.filter((path) => path !== removed[0]);
    const now = new Set([...others, ...kept]);
    const { come, gone } = difference(listOf([...some, ...tracked]), listOf([...others, ...kept]));
    assert.deepEqual(gone, before.difference(now));
    assert.deepEqual(come.difference(before), now.difference(before));
    assert.ok(come.isSubsetOf(now));
  }
});
