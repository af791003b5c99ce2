import assert from "node:assert/strict";
import { readScreen } from "./screen.ts";

const RULE = "─".repeat(20);

/** Text in <angle brackets> is dim. */
function inputOf(lines, cursor) {
  const rows = lines.map((line) => ({
    text: line.replace(/[<>]/g, ""),
    bright: line.replace(/<(.*)>/, (_, dim) => " ".repeat(dim.length)),
  }));
  return readScreen(rows, cursor).input;
}

Deno.test("a suggestion is no draft, and a draft is one wherever the cursor is", () => {
  const start = { x: 2, y: 1 };
  assert.equal(inputOf([RULE, "❯\u00a0", RULE], start), "empty");
  assert.equal(inputOf([RULE, "❯\u00a0T<ry this>", RULE], start), "empty");
  assert.equal(inputOf([RULE, "❯\u00a0x", RULE], start), "draft");
  assert.equal(inputOf([RULE, "❯\u00a0half", RULE], start), "draft");
  assert.equal(inputOf([RULE, "❯\u00a0", "  below", RULE], start), "draft");
  assert.equal(inputOf([RULE, "!\u00a0", RULE], start), "draft");
});

Deno.test("a picture of an input box inside a dialog is not one", () => {
  assert.equal(inputOf([RULE, "❯\u00a0", RULE, " ❯ 1. Yes"], { x: 1, y: 3 }), "other");
  assert.equal(inputOf([RULE, " ❯ 1. Yes", RULE], { x: 2, y: 1 }), "other");
});
