import assert from "node:assert/strict";
import { spend } from "./ledger.ts";

Deno.test("cost goes on through /clear and restarts, and counts nothing twice", () => {
  let spending;
  const totals = [[2, "a", true], [1, "a"], [2, "a", true], [3, "a"], [0, "a", true], [1, "a"], [
    4,
    "b",
  ]]
    .map(([costUsd, conversation, isNewRun]) => {
      spending = spend(spending, { costUsd, conversation, isNewRun });
      return spending.earlier + spending.counted;
    });
  assert.deepEqual(totals, [2, 2, 2, 3, 3, 4, 8]);
});
