import assert from "node:assert/strict";
import * as fc from "fast-check";
import { RefName, Slug, Title } from "../../base/text/checked.ts";
import { freeName, slugOf, titleFrom } from "./names.ts";

Deno.test("any prompt gives a valid title, folder and branch that clash with nothing", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary", size: "medium" }),
    fc.lorem({ maxCount: 30 }),
    fc.constant("x"),
  );
  const branches = fc.subarray([
    "pond",
    "pond/x",
    "Pond/X-2/y",
    "pond-x",
    "pond-x-2/z",
    "pond/agent",
  ]);
  await fc.assert(
    fc.property(text, branches, (prompt, branches) => {
      const title = Title.parse(titleFrom(prompt));
      const { name, branch } = freeName(slugOf(title, "agent"), { branches, isTaken: () => false });
      Slug.parse(name);
      RefName.parse(branch);
      for (const other of branches.map((name) => `${name.toLowerCase()}/`)) {
        assert.ok(!other.startsWith(`${branch}/`) && !`${branch}/`.startsWith(other));
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("a slug keeps letters with accents and ends at a word", () => {
  assert.equal(slugOf("Café: déjà vu!", ""), "cafe-deja-vu");
  assert.equal(slugOf("word ".repeat(7) + "unbelievable", ""), "word-".repeat(7).slice(0, -1));
});
