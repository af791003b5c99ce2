import assert from "node:assert/strict";
import * as fc from "fast-check";
import { OwnerKeys } from "./owner_keys.ts";

const EMPTY = { kind: "empty", draft: "" };
const DIALOG = { kind: "other", draft: "" };
const DRAFT = { kind: "draft", draft: "h" };

/** Each step is keys, or what the screen shows after some output. */
function after(first, ...steps) {
  const keys = new OwnerKeys();
  let input = first;
  keys.readInput = () => input;
  for (const step of steps) {
    if (typeof step === "string") keys.typed(step, 0);
    else {
      input = step;
      keys.look();
    }
  }
  const { echoed, owesText } = keys.last(0);
  return owesText ? "owed" : echoed ? "echoed" : "unechoed";
}

Deno.test("output that leaves the input box as it was is no echo", () => {
  const key = fc.constantFrom("h", "é", "\r", "\x7f", "\x1b", "\x1b[A", "\x1b[200~a\x1b[201~");
  fc.assert(
    fc.property(
      fc.constantFrom(EMPTY, DIALOG, DRAFT),
      fc.array(key, { minLength: 1 }),
      (shown, keys) => {
        assert.notEqual(after(shown, ...keys.flatMap((key) => [key, shown])), "echoed");
      },
    ),
    { seed: 1 },
  );
});

Deno.test("text is owed until it shows as a draft, or is taken back", () => {
  assert.equal(after(EMPTY, "h", DIALOG, EMPTY), "owed");
  assert.equal(after(EMPTY, "h", "\x1b[D", DIALOG), "owed");
  assert.equal(after(DRAFT, "\r", "h", EMPTY), "owed");
  assert.equal(after(EMPTY, "h", DRAFT), "echoed");
  assert.equal(after(EMPTY, "h", "\x7f"), "unechoed");
  assert.equal(after(DIALOG, "\r", EMPTY), "echoed");
});

Deno.test("nothing that a shell prints is an echo", () => {
  const keys = new OwnerKeys();
  keys.typed("\r", 0);
  keys.look();
  assert.equal(keys.last(0).echoed, false);
});
