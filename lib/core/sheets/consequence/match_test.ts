import assert from "node:assert/strict";
import { hasConsequence } from "./match.ts";
import { WHOLE_WORDS, WORD_PARTS } from "./words.ts";

Deno.test("a consequence word is found in any case, width or spelling of its accents", () => {
  const labels = [
    "Don’t Save",
    "Pay $5",
    "PLACE  ORDER",
    "deleteItem",
    "De\u200blete",
    "Ｓｅｎｄ",
    "LÖSCHEN",
  ];
  for (
    const label of [...labels, "S'abonner", "SATIN AL", "今すぐ購入する", "삭제하기", "Удалить"]
  ) {
    assert.ok(hasConsequence(label), label);
  }
});

Deno.test("other labels do not ask", () => {
  for (const label of ["", "…", "Sender", "Payload", "Posts", "Sort order", "Cancel", "検索"]) {
    assert.ok(!hasConsequence(label), label);
  }
});

Deno.test("every listed word matches", () => {
  const words = Object.values({ ...WHOLE_WORDS, ...WORD_PARTS }).flatMap((list) => list.split(","));
  for (const word of words) assert.ok(word.trim() && hasConsequence(`→ ${word}!`), word);
});
