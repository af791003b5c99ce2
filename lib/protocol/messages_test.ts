import assert from "node:assert/strict";
import * as fc from "fast-check";
import { COMMANDS } from "../apps/daemon/commands.ts";
import { Refusal } from "../core/refusals.ts";
import { parseArguments, parseRequest } from "./messages.ts";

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

Deno.test("a refusal of arguments never quotes them", async () => {
  const keysOf = (schema) => schema.options?.flatMap(keysOf) ?? Object.keys(schema.shape);
  const value = fc.constantFrom("\x1bOUTSIDE", ["\x1bOUTSIDE"], { OUTSIDE: 1 }, -1, 1e99, null);
  for (const { args } of Object.values(COMMANDS)) {
    const keys = fc.constantFrom("OUTSIDE", ...keysOf(args));
    await fc.assert(
      fc.property(fc.dictionary(keys, value), (given) => {
        try {
          return !("OUTSIDE" in parseArguments(args, given));
        } catch (error) {
          return error instanceof Refusal && !error.message.includes("OUTSIDE");
        }
      }),
      { ...SEEDED, numRuns: 50 },
    );
  }
});
