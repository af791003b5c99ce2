import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fold, placesOf } from "./matching.ts";

const found = (phrase, text, options) =>
  [...placesOf(phrase, text, options)].map((place) => text.slice(...place));

Deno.test("a phrase is found whatever its case, accents and line breaks", () => {
  assert.deepEqual(found("cafe (x", "ﬁ 👩 CAFÉ\r\n(x, cafe\u0301 (X"), [
    "CAFÉ\r\n(x",
    "cafe\u0301 (X",
  ]);
  assert.deepEqual(found("Café", "café Cafe\u0301", { caseSensitive: true }), ["Cafe\u0301"]);
  assert.deepEqual(found("οδός", "ΟΔΟΣ"), ["ΟΔΟΣ"]);
  assert.deepEqual(found(" ", "a b"), []);
});

Deno.test("a word is found between any two texts", () => {
  const text = fc.string({ unit: "binary" });
  fc.assert(
    fc.property(text, text, (before, after) => {
      assert.ok(found("NÉEDLE", `${before}needle ${after}`).map(fold).includes("needle"));
    }),
    { seed: 1, numRuns: 300 },
  );
});
