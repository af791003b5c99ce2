import assert from "node:assert/strict";
import { posix } from "node:path";
import * as fc from "fast-check";
import * as checked from "./checked.ts";

const SEEDED = { seed: 1, numRuns: 500 };
const PIECES = [
  ..."aZ9-+_./@{}~^:?*[\\ \t\n\r\0\x1b\x7f\x9b\u202e\ufeff\ud800é修",
  "..",
  ".lock",
  ".git",
  ".GIT",
  "\x1b[201~",
];
const awkward = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 8 });
const gentle = fc.string({ unit: fc.constantFrom(..."abé/.-@{", ".lock"), maxLength: 6 });

async function forAccepted(type, texts, check, options = SEEDED) {
  let accepted = 0;
  await fc.assert(
    fc.property(texts, (text) => {
      const { success, data, error } = type.safeParse(text);
      if (success) accepted++, check(data);
      else assert.match(error.issues[0].message, /^[ -~]+$/);
    }),
    options,
  );
  assert.ok(accepted > 10, "too few were accepted to show anything");
}

Deno.test("git agrees with every accepted ref name, and none is an option or a forced refspec", async () => {
  await forAccepted(checked.RefName, fc.oneof(awkward, gentle), (name) => {
    assert.doesNotMatch(name, /^[-+]|:/);
    const args = ["check-ref-format", `refs/heads/${name}`];
    assert.ok(new Deno.Command("/usr/bin/git", { args }).outputSync().success, name);
  });
});

Deno.test("an accepted path does not climb or enter .git", async () => {
  await forAccepted(checked.Path, awkward.map((text) => `/${text}`), (path) => {
    assert.ok(posix.join("/root", path).startsWith("/root"));
    assert.doesNotMatch(`${path}/`, /\/\.git\/|\p{Cc}/iu);
  });
});

Deno.test("an accepted title is one visible line", async () => {
  await forAccepted(checked.Title, awkward, (title) => {
    assert.ok(title && title === title.trim() && title.isWellFormed());
    assert.doesNotMatch(title, /[\p{Cc}\u202e]/u);
  });
});

Deno.test("accepted typed text holds nothing that a terminal acts on but newline and tab", async () => {
  await forAccepted(checked.TypedText, awkward, (text) => {
    assert.doesNotMatch(text.replace(/[\n\t]/g, ""), /\p{Cc}/u);
  });
});

Deno.test("ordinary values pass, and each type has its limit", () => {
  for (
    const [type, good, limit] of [
      [checked.RefName, "feature/é-1.2", 250],
      [checked.Revision, "origin/main~2", 250],
      [checked.Title, "修复 a..b", 500],
      [checked.Path, "/home/A User's é/x.git", 4096],
      [checked.Prompt, "-x $(y)\n", 120_000],
      [checked.WebUrl, "https://example.com/?a=b", 8192],
      [checked.AgentId, "ab12", 64],
    ]
  ) {
    assert.equal(type.parse(good), good);
    assert.ok(!type.safeParse(good.padEnd(limit + 1, "a")).success);
  }
  for (const url of ["file:///etc/passwd", "javascript:x", "-https://a", "https://a b"]) {
    assert.ok(!checked.WebUrl.safeParse(url).success, url);
  }
});
