import assert from "node:assert/strict";
import * as fc from "fast-check";
import { repositoryAt, withoutCredentials } from "./address.ts";

Deno.test("no way of putting a token into an address shows it", async () => {
  const noise = fc.string({ unit: fc.constantFrom(..."aZ9%+=-_.:@é"), maxLength: 5 });
  const forms = fc.constantFrom(
    (token) => `https://${token}@host.test/a/b.git`,
    (token) => `HTTPS://user:${token}@host.test:8443/a/b`,
    (token) => `https://user:x/${token}@host.test/a/b`,
    (token) => `https://host.test/a/b?access=${token}`,
    (token) => `https://host.test/a/b#${token}`,
    (token) => `ssh://${token}@[::1]:22/a/b`,
    (token) => `helper::https://${token}@host.test/a`,
    (token) => `${token}@host.test:a/b.git`,
  );
  await fc.assert(
    fc.property(forms, noise, noise, (form, before, after) => {
      assert.doesNotMatch(withoutCredentials(form(`${before}SECRET${after}`)), /SECRET/);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("a repository is the same however its address is spelled", () => {
  for (
    const address of [
      "https://github.com/acme/app",
      "https://token@GitHub.com/acme/app.git/",
      "git@github.com:acme/app.git",
      "ssh://git@github.com:22/acme/app.git",
    ]
  ) {
    assert.partialDeepStrictEqual(repositoryAt(address), {
      host: "github.com",
      owner: "acme",
      name: "app",
    });
  }
  for (
    const address of ["/srv/acme/app.git", "../acme/app", "-oProxyCommand=x:a/b", "https://h/a/b/c"]
  ) {
    assert.equal(repositoryAt(address), null, address);
  }
});
