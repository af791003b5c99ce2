import assert from "node:assert/strict";
import * as fc from "fast-check";
import { findMention, isSkillName, skillName } from "./names.ts";

const NAMES = ["pdf", "pdf-forms"];

Deno.test("a #word that names a skill is found", () => {
  for (
    const prompt of ["#pdf", " #PDF do it", "Use #pdf.", "(#pdf)", "#12 with\n#pdf, #pdf-forms"]
  ) {
    assert.equal(findMention(prompt, NAMES), "pdf", prompt);
  }
  assert.equal(findMention("```\ncode\n```\n#pdf-forms", NAMES), "pdf-forms");
});

Deno.test("any other #word is ordinary text", () => {
  const code = ["`use #pdf here`", "```css\n#pdf {}\n```", "~~~\n#pdf"];
  for (
    const prompt of ["pdf", "# pdf", "##pdf", "#pdfs", "#pdf_2", "#pdf.md", "a/b#pdf", ...code]
  ) {
    assert.equal(findMention(prompt, NAMES), null, prompt);
  }
});

Deno.test("any title gives no name, or one that is a folder's name and can be typed", async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.string({ size: "large" })), (title) => {
      const name = skillName(title);
      return name === "" ||
        isSkillName(name) && /^[\w-]{1,64}$/.test(name) && findMention(`#${name}`, [name]) === name;
    }),
    { seed: 1, numRuns: 500 },
  );
});
