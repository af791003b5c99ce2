import assert from "node:assert/strict";
import { explain, troubleIn, troubleOf } from "./trouble.ts";

Deno.test("a program's words name the trouble, as Linux and macOS put it", () => {
  for (
    const [text, code] of [
      ["fatal: unable to write loose object file: Disk quota exceeded", "quota-full"],
      ["fatal: unable to write loose object file: Disc quota exceeded", "quota-full"],
      ["error: cannot fork() for status: Resource temporarily unavailable", "no-processes"],
      ["fatal: unable to create threaded lstat: Resource temporarily unavailable", "no-processes"],
      ["fatal: Out of memory, malloc failed (tried to allocate 9 bytes)", "no-memory"],
      ["libz.so.1: cannot open shared object file: Error 24\n", "no-descriptors"],
      ["error: read error while indexing a: Input/output error", "disk-error"],
      ["fatal: Unable to read current working directory: Operation not permitted", "not-permitted"],
      ["fatal: cannot change to '/Users/a/Documents/b': Operation not permitted", "not-permitted"],
      ["kill: (12): Operation not permitted", undefined],
      ["fatal: not a git repository", undefined],
    ]
  ) assert.equal(troubleIn(text)?.failure.code, code, text);
});

Deno.test("a file's name is never taken for a trouble", async () => {
  const error = await Deno.open("/no space left on device").catch((error) => error);
  assert.equal(troubleOf(error), null);
  assert.equal(explain(error).failure.code, "file-missing");
  assert.equal(explain(new TypeError("x is undefined")), null);
});
