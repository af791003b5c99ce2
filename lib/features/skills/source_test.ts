import assert from "node:assert/strict";
import { parseRepository } from "./source.ts";

const REPO = "https://example.invalid/ann/skills";

Deno.test("an address may be a repository or a page inside one", () => {
  for (
    const [text, url, ref = "HEAD", under = ""] of [
      [` ${REPO}/ `, REPO],
      [`${REPO}?tab=readme#top`, REPO],
      ["git@example.invalid:ann/skills.git", "git@example.invalid:ann/skills.git"],
      [`${REPO}/tree/main/my%20skills/pdf/`, REPO, "main", "my skills/pdf"],
      [`${REPO}/-/blob/v1/pdf/SKILL.md`, REPO, "v1", "pdf"],
    ]
  ) assert.deepEqual(parseRepository(text), { url, ref, under });
});

Deno.test("an option or a transport that runs a program is no address", () => {
  for (const text of ["./pdf", "ext::sh -c id", "--upload-pack=id", "-o@host:x", "a@-oHost:x"]) {
    assert.equal(parseRepository(text), null, text);
  }
});

Deno.test("an address with a password, or a path that leads out, is refused", () => {
  assert.throws(() => parseRepository("https://ann:word@example.invalid/x"), /password/);
  for (const page of ["tree/main/a/%2e%2e/b", "tree/--all", "tree/main/%"]) {
    assert.throws(() => parseRepository(`${REPO}/${page}`), /neither/);
  }
});
