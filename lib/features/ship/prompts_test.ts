import assert from "node:assert/strict";
import * as fc from "fast-check";
import { TypedText } from "../../base/text/checked.ts";
import { cleanLine } from "../../base/text/outside.ts";
import { endOfLog } from "../../core/git/pull_request.ts";
import { issuePrompt } from "../../core/worktrees/issue_prompt.ts";
import { checksPrompt, outputPrompt } from "./prompts.ts";

const piece = fc.constantFrom(
  "\n",
  "\r",
  "\u2028",
  "\x1b[201~",
  "\0",
  "@",
  " @a",
  "\ud800",
  "!",
  "MARK",
);
const hostile = fc.array(fc.oneof(piece, fc.string({ unit: "binary" }))).map((all) => all.join(""));

Deno.test("outside text stays inside its fence, names no file, and can be sent", () => {
  const property = fc.property(hostile, hostile, (name, text) => {
    const check = { name: cleanLine(name), state: "failing", url: null, log: endOfLog(text) };
    for (
      const prompt of [
        issuePrompt({ number: 1, title: name, body: text }),
        checksPrompt(1, [check], 0),
        outputPrompt("It failed.", text),
      ]
    ) {
      TypedText.parse(prompt);
      assert.doesNotMatch(prompt, /^(?!>).*MARK|(?<![\w\\])@/m);
    }
  });
  fc.assert(property, { seed: 18 });
});

Deno.test("an issue's comments are left out where GitHub hides them", () => {
  const bodyOf = (body) =>
    issuePrompt({ number: 1, title: "T", body }).split("> T\n>\n")[1].split("\n\n")[0]
      .replace(/^> ?/gm, "");
  for (const body of ["a<!-- `x`\r\n\r\ny -->", "a\n<!-- no end", "<!\u200b-- x -->a"]) {
    assert.equal(bodyOf(body), "a");
  }
  for (
    const body of ["`<!-- a -->`", "```html\n<!-- a -->\n```", "a\n\n    <!-- b -->", "a <!-- b"]
  ) {
    assert.equal(bodyOf(body), body);
  }
  assert.equal(bodyOf("~~~\nx\n~~~\n<!-- b -->"), "~~~\nx\n~~~");
});

Deno.test("the longest text still fits in a prompt", () => {
  for (const text of ["漢".repeat(200_000), "@\n".repeat(100_000)]) {
    const check = { name: "a", state: "failing", url: null, log: endOfLog(text) };
    TypedText.parse(issuePrompt({ number: 1, title: "a", body: text }));
    TypedText.parse(checksPrompt(1, Array(5).fill(check), 0));
    TypedText.parse(outputPrompt("It failed.", text));
  }
});
