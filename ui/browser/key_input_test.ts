import assert from "node:assert/strict";
import { keyInput } from "./key_input.ts";

const NONE = { code: "", ctrlKey: false, shiftKey: false, altKey: false, metaKey: false };
const press = (key: string, more = {}, mac = false) => keyInput({ ...NONE, key, ...more }, mac);

Deno.test("a character goes without the keys that chose it", () => {
  assert.deepEqual(press("A", { shiftKey: true }), { chord: "A" });
  assert.deepEqual(press("@", { altKey: true }, true), { chord: "@" });
  assert.deepEqual(press("+"), { chord: "+" });
});

Deno.test("a named key or a command keeps its modifiers", () => {
  assert.deepEqual(press("Tab", { shiftKey: true }), { chord: "Shift+Tab" });
  assert.deepEqual(press(" "), { chord: "Space" });
  assert.deepEqual(press("ф", { ctrlKey: true, code: "KeyA" }), { chord: "Control+a" });
});

Deno.test("dead keys, modifiers and other scripts are left to the text field", () => {
  for (const key of ["Dead", "Shift", "é", "ф", "Process"]) assert.equal(press(key), null);
});

Deno.test("the clipboard's keys never go as keys", () => {
  assert.equal(press("v", { metaKey: true }, true), "paste");
  assert.equal(press("V", { ctrlKey: true, shiftKey: true }), "paste");
  assert.equal(press("Insert", { shiftKey: true }), "paste");
  assert.equal(press("x", { ctrlKey: true }), "copy");
  assert.equal(press("Delete", { shiftKey: true }), "copy");
});
