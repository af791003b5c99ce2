import assert from "node:assert/strict";
import * as fc from "fast-check";
import { visible } from "./visible.ts";

Deno.test("nothing that controls a terminal or reorders text survives", async () => {
  const unit = fc.oneof(
    fc.constantFrom(..."\x1b\r\x9b\u202e\u2066\u200f\u{e0041}"),
    fc.string({ unit: "binary", maxLength: 1 }),
  );
  await fc.assert(
    fc.property(
      fc.string({ unit }),
      (text) => !/[^\P{Cc}\n\t]|\p{Bidi_Control}|\u{e0041}/u.test(visible(text)),
    ),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("ordinary text and whole emoji are unchanged", () => {
  const text = "é 修复\n\t❤️ 👩‍💻";
  assert.equal(visible(text), text);
  assert.equal(visible("a\u200db"), "a<U+200D>b");
});
