import * as fc from "fast-check";
import { Refusal } from "../lib/base/refusal.ts";
import { parseArguments } from "../lib/protocol/messages.ts";
import { COMMANDS } from "./support/command_table.ts";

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
      { seed: 1, numRuns: 50 },
    );
  }
});
