import assert from "node:assert/strict";
import * as fc from "fast-check";
import { STATUSES } from "./views.ts";
import { guardPrompt } from "./write_guard.ts";

Deno.test("a write goes ahead only into an empty input box that the owner has left alone", async () => {
  let writes = 0;
  const facts = fc.record({
    running: fc.boolean(),
    bracketedPaste: fc.boolean(),
    status: fc.constantFrom(...STATUSES),
    showing: fc.record({ input: fc.constantFrom("empty", "draft", "other", "blank") }),
    lastKey: fc.record({ agoMs: fc.nat(6000), echoed: fc.boolean(), owesText: fc.boolean() }),
  });
  await fc.assert(
    fc.property(facts, (facts) => {
      if (guardPrompt(facts) !== "write") return;
      writes++;
      assert.ok(!facts.lastKey.owesText);
      assert.ok(facts.running && facts.bracketedPaste && facts.showing.input === "empty");
      assert.ok(
        facts.status !== "needs-you" && facts.lastKey.agoMs >= (facts.lastKey.echoed ? 1000 : 4000),
      );
    }),
    { seed: 1, numRuns: 6000 },
  );
  assert.ok(writes > 20);
});
