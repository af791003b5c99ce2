import assert from "node:assert/strict";
import { DEFAULT_LIMITS } from "./limits.ts";
import { parseOptions, UsageError } from "./options.ts";

const parse = (...more) => parseOptions(["--listen", "[::]:443", "--data", "data", ...more]);

Deno.test("flags set the address and the limits", () => {
  const { host, port, limits } = parse("--share=9", "--retention-days", "7");
  assert.deepEqual([host, port], ["::", 443]);
  assert.deepEqual(limits, { ...DEFAULT_LIMITS, share: 9, retentionDays: 7 });
});

Deno.test("behind a proxy on loopback, one address may have every connection", () => {
  assert.equal(parse("--listen", "127.0.0.1:1").limits.connectionsPerAddress, Infinity);
});

Deno.test("bad usage names the flag", () => {
  const cases = [
    ["--listen", "8470"],
    ["--listen", "host:65536"],
    ["--database", "mysql://host"],
    ["--database", "postgres://pond:pass/word@host/pond"],
    ["--tls-cert", "only.pem"],
    ["--secret-file", ""],
    ["--share", "7"],
    ["--rate", "1e3"],
    ["--max-inboxes"],
    ["--unknown"],
  ];
  for (const args of cases) {
    const named = (error) => error instanceof UsageError && error.message.includes(args[0]);
    assert.throws(() => parse(...args), named);
  }
  assert.throws(() => parse("stray"), UsageError);
});
