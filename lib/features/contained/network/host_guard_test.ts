import assert from "node:assert/strict";
import * as fc from "fast-check";
import { judgeHost, shownBlock } from "./host_guard.ts";
import { registriesIn } from "./registries.ts";

const NAME = "https://registry.example";
const PUBLIC = "198.51.100.7";
const judge = (address, granted, resolved) =>
  judgeHost(new URL(address), {
    granted,
    resolved,
    servers: () => [{ address: "0.0.0.0", whose: "own" }],
    interfaces: () => ["203.0.113.9"],
  });

Deno.test("a grant opens its own host and port, and no other", () => {
  assert.deepEqual(judge(NAME, [NAME], [PUBLIC]).addresses, [PUBLIC]);
  assert.equal(judge("http://registry.example:443", [NAME]).verdict, "resolve");
  for (const other of [`${NAME}:8443`, "http://registry.example", "https://a.registry.example"]) {
    assert.equal(judge(other, [NAME], [PUBLIC]).verdict, "ask", other);
  }
});

Deno.test("a granted name leads to no loopback, private or metadata address", async () => {
  const byte = fc.nat(255);
  const v4 = fc.tuple(
    fc.constantFrom("127.9", "10.3", "172.20", "192.168", "169.254", "0.0"),
    byte,
    byte,
  )
    .map((parts) => parts.join("."));
  const local = fc.oneof(
    v4,
    v4.map((address) => `::ffff:${address}`),
    v4.map((address) => `64:ff9b::${address}`),
    fc.constantFrom("::1", "::", "fe80::1%eth0", "fd00:ec2::254", "100.100.100.200", "203.0.113.9"),
  );
  await fc.assert(
    fc.property(local, (address) => {
      const verdict = judge(NAME, [NAME], [address]);
      assert.deepEqual(shownBlock(new URL(NAME), verdict), { origin: NAME, why: "local" });
      assert.deepEqual(judge(NAME, [NAME], [address, PUBLIC]).addresses, [PUBLIC]);
    }),
    { seed: 17 },
  );
});

Deno.test("a private address can be granted in its own right, and a metadata address never", () => {
  assert.deepEqual(judge(NAME, [NAME, "https://10.0.0.5"], ["10.0.0.5"]).addresses, ["10.0.0.5"]);
  for (const host of ["169.254.169.254", "2852039166", "[::ffff:a9fe:a9fe]", "[fd00:ec2::254]"]) {
    const url = new URL(`http://${host}`);
    assert.equal(shownBlock(url, judge(url.href, [url.origin])).why, "local", host);
  }
});

Deno.test("the registries are those that packages come from", () => {
  const files = {
    "web/package-lock.json": `\ufeff{"resolved": "https://ann:pw@NPM.example/a.tgz",\r
      "funding": {"url": "https://fund.example"}, "resolved": "http://169.254.169.254/b.tgz"}`,
    "Cargo.lock": 'source = "registry+https://github.com/rust-lang/crates.io-index"',
    "requirements.txt": "--extra-index-url https://py.example:8443/simple\n",
  };
  assert.deepEqual(registriesIn(new Map(Object.entries(files))).map((origin) => origin.slice(8)), [
    ...["registry.npmjs.org", "npm.example", "index.crates.io", "static.crates.io"],
    ...["pypi.org", "files.pythonhosted.org", "py.example:8443"],
  ]);
});

Deno.test("on a shared loopback, its own port is not blocked before its server is up", () => {
  const facts = { granted: [NAME, `${NAME}:20000`], servers: () => [], interfaces: () => [] };
  const verdict = (address, more) => judgeHost(new URL(address), { ...facts, ...more }).verdict;
  assert.equal(verdict("http://localhost:20009", { firstPort: 20000 }), "allow");
  assert.equal(verdict("http://localhost:20010", { firstPort: 20000 }), "ask");
  assert.equal(verdict("http://localhost:20000"), "ask");
  assert.equal(verdict(`${NAME}:20000`, { firstPort: 20000, resolved: ["127.0.0.1"] }), "ask");
});
