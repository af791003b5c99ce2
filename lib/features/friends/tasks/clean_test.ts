import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Prompt } from "../../../base/text/checked.ts";
import { visible } from "../../../base/text/visible.ts";
import { clean, cleanLine, taskPrompt } from "./clean.ts";
import { MAX_TASK_BODY_LENGTH } from "./limits.ts";

const PIECES = [
  ..."a@!/#>\\ \t\n\r\0\x1b\x85\u2028\u202e\u200b\ufe0f\u3164\u3002\ud800é",
  "\u{e0041}",
  "e\u0301",
];
const hostile = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 12 });

Deno.test("cleaned text hides nothing, mentions no file and cannot leave its fence", async () => {
  const fence = taskPrompt({ title: "x", body: "" }).split("\n").filter((line) =>
    !line.startsWith(">")
  );
  await fc.assert(
    fc.property(hostile, hostile, (title, body) => {
      const prompt = taskPrompt({ title: cleanLine(`x${title}`), body: clean(body) });
      assert.equal(visible(prompt), prompt);
      assert.doesNotMatch(prompt, /(^|[\s\u3002])@/);
      assert.doesNotMatch(taskPrompt({ title: "x", body: clean(body) }), /> x\n>\n> [!/#]/);
      assert.deepEqual(prompt.split("\n").filter((line) => !line.startsWith(">")), fence);
      assert.equal(clean(clean(body)), clean(body));
    }),
    { seed: 9, numRuns: 2000 },
  );
});

Deno.test("ordinary text stays as it is, however it was saved", () => {
  assert.equal(
    clean("\ufeffMail a@b.test\r\n\r\n\r\n  - cafe\u0301 修复\r\n"),
    "Mail a@b.test\n\n  - café 修复",
  );
});

Deno.test("only the prompt has escapes", () => {
  const title = "#12 Upgrade @types/node";
  assert.equal(cleanLine(title), title);
  assert.match(taskPrompt({ title, body: "" }), /^> \\#12 Upgrade \\@types\/node$/m);
});

Deno.test("the longest task still fits in a prompt", () => {
  for (const piece of ["修", " @", "a\n", "\ufb2c"]) {
    const body = clean(piece.repeat(MAX_TASK_BODY_LENGTH / piece.length));
    assert.ok(Prompt.safeParse(taskPrompt({ title: "x", body })).success, piece);
  }
});
