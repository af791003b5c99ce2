import assert from "node:assert/strict";
import { chordOf } from "./shortcuts.ts";

const key = (key, code, ...held) => ({
  key,
  code,
  ...Object.fromEntries(held.map((name) => [`${name}Key`, true])),
});

Deno.test("on Linux, keys that a terminal needs are no chord", () => {
  const needed = [
    key("k", "KeyK", "ctrl"),
    key("k", "KeyK", "alt"),
    key("[", "BracketLeft", "ctrl"),
    key("_", "Minus", "ctrl", "shift"),
    key("_", "Slash", "ctrl", "shift"),
    key("_", "Digit8", "ctrl"),
    key("@", "Digit2", "ctrl", "shift"),
    key("^", "Digit6", "ctrl", "shift"),
    key("K", "KeyK", "ctrl", "shift", "alt"),
  ];
  for (const event of needed) assert.equal(chordOf(event, false), null, event.code);
});

Deno.test("on Linux, a chord is Ctrl+Shift, on any layout", () => {
  assert.equal(chordOf(key("K", "KeyK", "ctrl", "shift"), false), "k");
  assert.equal(chordOf(key("K", "KeyV", "ctrl", "shift"), false), "k");
  assert.equal(chordOf(key("Л", "KeyK", "ctrl", "shift"), false), "k");
  assert.equal(chordOf(key("}", "BracketRight", "ctrl", "shift"), false), "]");
  assert.equal(chordOf(key("-", "Minus", "ctrl"), false), "-");
});

Deno.test("on macOS, a chord is Cmd, and every Ctrl key goes to the terminal", () => {
  assert.equal(chordOf(key("k", "KeyK", "meta"), true), "k");
  assert.equal(chordOf(key("3", "Digit3", "meta"), true), "3");
  assert.equal(chordOf(key("K", "KeyK", "ctrl", "shift"), true), null);
  assert.equal(chordOf(key("f", "KeyF", "ctrl", "meta"), true), null);
});
