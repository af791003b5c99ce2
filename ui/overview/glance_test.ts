import assert from "node:assert/strict";
import { glance } from "./glance.ts";

const RULE = "─".repeat(60);

Deno.test("a glance leaves out the banner, the input box and its hints", () => {
  const screen = [
    " ▐▛███▛█  Claude Code",
    "❯ Fix it",
    "",
    "● Fixed.",
    RULE,
    "❯\u00a0draft",
    RULE,
    "  ? for help",
  ];
  assert.deepEqual(glance(screen.join("\n"), 5), ["❯ Fix it", "● Fixed."]);
});

Deno.test("a glance at a dialog ends with its question", () => {
  const screen = ["old", RULE, " npm test", " Do you want to proceed?", " ❯ 1. Yes", "   2. No"];
  assert.deepEqual(glance(screen.join("\n"), 2), [" npm test", " Do you want to proceed?"]);
});

Deno.test("a glance leaves out the reports that a terminal echoed after its program died", () => {
  assert.deepEqual(glance("Killed\n^[[I^[[<35;4;9M^[[O", 5), ["Killed"]);
});
