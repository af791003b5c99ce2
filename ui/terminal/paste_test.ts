import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pasteSequence } from "./paste.ts";

Deno.test("no text can end its bracket or press a control key", async () => {
  const piece = fc.oneof(
    fc.constantFrom("\x1b[201~", "\x1b", "[201~", "\x9b201~", "\x03", "\x7f", "\r\n"),
    fc.string({ unit: "binary" }),
  );
  await fc.assert(fc.property(fc.array(piece), (pieces) => {
    const sent = pasteSequence(`x${pieces.join("")}`, true);
    assert.ok(sent.startsWith("\x1b[200~x") && sent.endsWith("\x1b[201~"));
    assert.doesNotMatch(sent.slice(6, -6).replace(/[\t\r]/g, ""), /\p{Cc}/u);
  }));
});

Deno.test("text, tabs and line ends arrive as a terminal sends them", () => {
  assert.equal(pasteSequence("a\tb\r\n日本語\n👩‍💻", false), "a\tb\r日本語\r👩‍💻");
  assert.equal(pasteSequence("", true), "");
});
