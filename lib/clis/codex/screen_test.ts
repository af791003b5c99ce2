import assert from "node:assert/strict";
import { readScreen } from "./screen.ts";

const FOOTER = ["", "  A model · ~/app"];
const EMPTY = "› <Ask Codex to do anything>";

/** Text in <angle brackets> is dim. */
function inputOf(lines, cursor = { x: 2, y: 2 }) {
  const rows = ["› an earlier prompt", "", ...lines].map((line) => ({
    text: line.replace(/[<>]/g, ""),
    bright: line.replace(/<(.*)>/, (_, dim) => " ".repeat(dim.length)),
  }));
  return readScreen(rows, cursor).input;
}

Deno.test("a hint is no draft, and a draft is one wherever the cursor is", () => {
  assert.equal(inputOf([EMPTY, ...FOOTER]), "empty");
  assert.equal(inputOf([EMPTY, "─".repeat(20), FOOTER[1]]), "empty");
  for (const draft of [["› Ask Codex to do anything"], ["›", "", "  below"], ["!"], ["› x"]]) {
    assert.equal(inputOf([...draft, ...FOOTER]), "draft", draft.join());
  }
});

Deno.test("a dialog's choice or field is no input box, nor is a picture of one", () => {
  assert.equal(inputOf(["› 1. Yes", "  2. No", "", "  Press enter to confirm"]), "other");
  assert.equal(inputOf(["› <Type a name>", "", "  enter submit · esc back"]), "other");
  assert.equal(inputOf(["› <Type your answer>", "", "  some new keys"]), "other");
  assert.equal(inputOf([EMPTY, "", "› 1. Yes", ""]), "other");
  assert.equal(inputOf([EMPTY, ...FOOTER, "  reverse-i-search:"], { x: 20, y: 5 }), "other");
});
