import assert from "node:assert/strict";
import { array, assert as holds, constantFrom, property, string } from "fast-check";
import { languageOf } from "./languages.ts";
import { tokenize } from "./syntax.ts";

Deno.test("a colour carries over lines, also from a comment that began above the hunk", () => {
  const lines = tokenize([" * if so", " */", "const a = `<b>", "&amp;`;"], "typescript");
  assert.deepEqual(lines[0], [{ text: " * if so", tone: "comment" }]);
  assert.deepEqual(lines[2][0], { text: "const", tone: "keyword" });
  assert.deepEqual(lines[3][0], { text: "&amp;`", tone: "string" });
});

Deno.test("colouring never changes the text", () => {
  const unit = constantFrom(...`<>&"'\`/*#{}$\\ a1\r`, "<span>", "</span>", "&lt;");
  const language = constantFrom(...["a.ts", "b.html", "c.md", "d/Makefile"].map(languageOf));
  holds(property(array(string({ unit }), { minLength: 1 }), language, (texts, language) => {
    const joined = tokenize(texts, language).map((line) => line.map(({ text }) => text).join(""));
    assert.deepEqual(joined, texts);
  }));
});
