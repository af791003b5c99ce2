import assert from "node:assert/strict";
import * as fc from "fast-check";
import { findingsIn, reviewPrompt } from "./prompt.ts";

Deno.test("the diff's lines are numbered as in the new file, and attach no file", () => {
  const diff =
    "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -7,2 +9,3 @@\n kept\n-old\n++ new\n+ @/a/key";
  assert.match(
    reviewPrompt("Title", diff),
    /\n> \+\+\+ b\/a\n.*\n> 9 {2}kept\n> -old\n> 10 \+\+ new\n> 11 \+ \\@\/a\/key$/,
  );
});

Deno.test("findings are read from among other words, and no answer is lost", () => {
  const finding = { path: "a", line: 3, text: "Wrong {here}" };
  const json = JSON.stringify({ findings: [finding, { line: "x", text: "General" }] });
  assert.deepEqual(findingsIn(`In {short}:\n\`\`\`json\n${json}\n\`\`\``), [
    finding,
    { path: null, line: null, text: "General" },
  ]);
  assert.deepEqual(findingsIn('{ "findings": [] }'), []);
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json(), fc.constant(json.slice(0, -3))), (answer) => {
      assert.deepEqual(findingsIn(answer), [{ path: null, line: null, text: answer }]);
    }),
    { seed: 1 },
  );
});
