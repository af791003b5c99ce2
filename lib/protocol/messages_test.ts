import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Refusal } from "../base/refusal.ts";
import { parseRequest } from "./messages.ts";

const SEEDED = { seed: 1, numRuns: 1000 };

Deno.test("any line is a request or a refusal", async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.json()), (line) => {
      try {
        return typeof parseRequest(line).command === "string";
      } catch (error) {
        return error instanceof Refusal;
      }
    }),
    SEEDED,
  );
});

Deno.test("brackets inside strings do not count as nesting, and real nesting does", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'[{"\\'), maxLength: 100, size: "max" });
  await fc.assert(
    fc.property(text, fc.nat(30), (text, depth) => {
      const args = Array.from({ length: depth }).reduce((inner) => [inner], text);
      const parse = () => parseRequest(JSON.stringify({ command: text, args }));
      if (depth < 16) assert.deepEqual(parse().args, args);
      else assert.throws(parse, /16 levels/);
    }),
    SEEDED,
  );
});
