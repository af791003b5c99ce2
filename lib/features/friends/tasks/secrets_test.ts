import assert from "node:assert/strict";
import * as fc from "fast-check";
import { secretIn } from "./secrets.ts";

Deno.test("a known secret is found wherever it is kept and however it is cased", () => {
  const inGit = (key, value) => ({ config: [{ key, value }], env: {} });
  const places = (secret) => [
    inGit("remote.origin.url", `https://${secret}@git.test/a`),
    inGit("remote.origin.url", `https://${secret}:x-oauth-basic@git.test/a`),
    inGit("remote.origin.pushurl", `https://me:${secret}@git.test/a`),
    inGit("remote.origin.url", `https://git.test/a?key=${secret}`),
    inGit(`url.https://me:${secret}@git.test/.insteadof`, "https://git.test/"),
    inGit("http.https://git.test/.extraheader", `Authorization: Bearer ${secret}`),
    inGit("credential.helper", `!f() { echo password=${secret}; }; f`),
    inGit("http.proxy", `me:${secret}@proxy.test`),
    { config: [], env: { npm_token: secret } },
    { config: [], env: { DATABASE_URL: `postgres://app:${secret}@db/app` } },
  ];
  fc.assert(
    fc.property(fc.stringMatching(/^[a-z][\w-]{19,40}$/), fc.string(), (secret, around) => {
      const shown = `${secret[0]}\u200b${secret.slice(1).toUpperCase()}`;
      for (const known of places(secret)) {
        assert.ok(secretIn(around + shown + around, known), JSON.stringify(known));
      }
    }),
    { seed: 16, numRuns: 50 },
  );
});

Deno.test("ordinary reports pass", () => {
  const known = {
    config: [{ key: "remote.origin.url", value: "https://someone@git.test/acme/app" }],
    env: { PWD: "/home/someone", GIT_AUTHOR_NAME: "Someone", USE_AUTH: "true" },
  };
  const text = "True: someone in /home/someone opened http://localhost:3000/@vite, " +
    "https://git.test/acme/app, ssh://git@git.test:22/a and https://me:***@git.test.";
  assert.equal(secretIn(text, known), null);
});
