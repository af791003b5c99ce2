import assert from "node:assert/strict";
import * as fc from "fast-check";
import { LineSplitter, LineTooLong } from "./lines.ts";

const line = fc.string({ unit: "binary" }).map((text) => text.replaceAll("\n", ""));

Deno.test("lines and the limit are the same however the bytes are cut", async () => {
  const encoder = new TextEncoder();
  await fc.assert(
    fc.property(fc.array(line), fc.array(fc.nat(200)), fc.nat(60), (lines, cuts, limit) => {
      const bytes = encoder.encode(lines.map((line) => `${line}\n`).join(""));
      const ends = [...cuts.sort((a, b) => a - b), Infinity];
      const splitter = new LineSplitter(limit);
      const read = () =>
        ends.flatMap((end, index) => splitter.push(bytes.subarray(ends[index - 1] ?? 0, end)));
      if (lines.some((line) => encoder.encode(line).length > limit)) {
        assert.throws(read, LineTooLong);
      } else assert.deepEqual(read(), lines);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
