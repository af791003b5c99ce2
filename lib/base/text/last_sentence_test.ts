import assert from "node:assert/strict";
import * as fc from "fast-check";
import { lastSentence } from "./last_sentence.ts";

Deno.test("the last sentence is prose, without its marks", () => {
  const cases = {
    "Done. See `a.ts`, e.g. line 3.": "See a.ts, e.g. line 3.",
    "Two things:\r\n\r\n- one\r\n- [two](http://x) is **left**\r\n": "two is left",
    "Shall I push?\n```sh\ngit push. Now\n```\n| a | b |\n---": "Shall I push?",
    "直しました。テストも通ります。": "テストも通ります。",
    "": "",
  };
  for (const [reply, wanted] of Object.entries(cases)) assert.equal(lastSentence(reply), wanted);
});

Deno.test("any reply gives one short line", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 600, size: "max" }), (reply) => {
      const sentence = lastSentence(reply);
      assert.ok([...sentence].length <= 200 && sentence.isWellFormed() && !sentence.includes("\n"));
    }),
    { seed: 1 },
  );
});
