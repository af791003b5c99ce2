import assert from "node:assert/strict";
import { changedWords } from "./changed_words.ts";
import { locate, parseHunks, placeOf, sideBySide } from "./patch.ts";

const texts = (patch) => parseHunks(patch).flatMap(({ lines }) => lines.map(({ text }) => text));

Deno.test("lines are numbered in each version, and content never reads as a header", () => {
  const [first, second] = parseHunks(
    "@@ -3,2 +3,2 @@ main()\n a\n--- b\n+@@ -1 +1 @@\n@@ -10 +10 @@\n-c\n\\ No newline\n+c\n",
  );
  assert.deepEqual([first.skipped, first.context, second.skipped], [2, "main()", 5]);
  assert.deepEqual(first.lines.map((line) => [line.old, line.new, line.text]), [
    [3, 3, "a"],
    [4, 0, "-- b"],
    [0, 4, "@@ -1 +1 @@"],
  ]);
  assert.deepEqual(second.lines.map((line) => line.unterminated), [true, undefined]);
});

Deno.test("carriage returns are kept only where line endings are mixed", () => {
  assert.deepEqual(texts("@@ -1 +1,2 @@\n-a\r\n+b\r\n+c\n\\ No newline\n"), ["a", "b", "c"]);
  assert.deepEqual(texts("@@ -1 +1 @@\n-a\n+a\r\n"), ["a", "a\r"]);
});

Deno.test("a run of removed lines sits beside the added run after it", () => {
  const [{ lines }] = parseHunks("@@ -1,4 +1,4 @@\n-a\n-b\n+c\n d\n+e\n-f\n+g\n");
  const pairs = sideBySide(lines).map((pair) => pair.map((line) => line?.text ?? "_").join(""));
  assert.deepEqual(pairs, ["ac", "b_", "dd", "_e", "fg"]);
});

Deno.test("a line is found again as the nearest that reads the same", () => {
  const place = placeOf(parseHunks("@@ -0,0 +1,4 @@\n+}\n+a\n+b\n+}\n")[0].lines[3]);
  assert.equal(locate(parseHunks("@@ -0,0 +1,5 @@\n+}\n+a\n+b\n+c\n+}\n"), place).new, 5);
  assert.equal(locate(parseHunks("@@ -1 +1 @@\n-}\n+a\n"), place), undefined);
});

Deno.test("changed words are marked, unless the line was rewritten", () => {
  const marks = (patch) => parseHunks(`@@ -1 +1 @@\n${patch}`)[0].lines.map(changedWords);
  assert.deepEqual(marks("-let total = 1;\n+let total = 25;\n"), [[12, 13], [12, 14]]);
  assert.deepEqual(marks("-let total = 1;\n+return other();\n"), [[], []]);
});
