import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isOlder, versionIn } from "./version.ts";

Deno.test("only the number is taken from a program's words", async () => {
  assert.equal(versionIn("git version 2.39.5 (Apple Git-154)"), "2.39.5");
  assert.equal(versionIn("Chrome/140.0.7339.80"), "140.0.7339");
  assert.equal(versionIn("123456.1.1"), null);
  const text = fc.array(fc.oneof(fc.string(), fc.constantFrom("1.", "22", "3.4.5")));
  await fc.assert(
    fc.property(text, (parts) => /^[\d.]{0,15}$/.test(versionIn(parts.join("")) ?? "")),
    { seed: 1 },
  );
});

Deno.test("versions compare part by part, as numbers", async () => {
  const version = fc.tuple(fc.nat(12), fc.nat(12), fc.nat(120));
  const rank = ([major, minor, patch]) => major * 1e6 + minor * 1e3 + patch;
  await fc.assert(
    fc.property(
      version,
      version,
      (a, b) => isOlder(a.join("."), b.join(".")) === rank(a) < rank(b),
    ),
    { seed: 1, numRuns: 500 },
  );
});
