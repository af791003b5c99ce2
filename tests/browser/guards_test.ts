import assert from "node:assert/strict";
import * as fc from "fast-check";
import { BrowserAction } from "../../lib/features/browser/actions.ts";
import { isLocalAddress, plainAddress } from "../../lib/features/browser/addresses.ts";
import { fenced } from "../../lib/features/browser/fence.ts";
import { isAway, judgeInput } from "../../lib/features/browser/input_guard.ts";
import { parseChord } from "../../lib/features/browser/keys.ts";
import { typedAddress } from "../../lib/features/browser/origin.ts";
import { judgeOrigin } from "../../lib/features/browser/origin_guard.ts";
import { listenersOn } from "../../lib/os/platform/listeners.ts";
import { Child } from "../relay/support/child.ts";

const SEEDED = { seed: 7, numRuns: 500 };

/** `servers` are written as "address whose". The port block is 20000 to 20009. */
function judge(address, { servers = [], granted = [], resolved } = {}) {
  const verdict = judgeOrigin(new URL(address), {
    granted,
    resolved,
    ports: { first: 20_000, count: 10 },
    servers: () =>
      servers.map((one) => one.split(" ")).map(([address, whose]) => ({ address, whose })),
    interfaces: () => ["203.0.113.9"],
  });
  return verdict.addresses ?? verdict.blocked?.why ?? verdict.verdict;
}

Deno.test("the origin guard's table", () => {
  const named = { granted: ["https://a.test"] };
  const table = [
    ["http://localhost:20000", { servers: ["0.0.0.0 unknown"] }, ["127.0.0.1"]],
    ["http://localhost:20009", {}, ["127.0.0.1", "::1"]],
    ["http://localhost:20010", {}, "not-granted"],
    ["http://localhost:20000", { servers: ["127.0.0.1 another-agent"] }, "another-agent"],
    ["http://app.localhost:5173", { servers: ["0:0:0:0:0:0:0:1 own"] }, ["::1"]],
    ["http://localhost:5173", { servers: [":: own", "127.0.0.1 another-agent"] }, ["::1"]],
    ["http://127.1:5173", { servers: ["0.0.0.0 own", "127.0.0.1 unknown"] }, "not-granted"],
    ["http://127.0.0.2:5173", { servers: ["127.0.0.1 own"] }, "not-granted"],
    ["http://0.0.0.0:20000", { servers: ["0.0.0.0 own"] }, "not-granted"],
    ["http://localhost.a.test:20000", {}, "not-granted"],
    ["http://a.test", named, "not-granted"],
    ["https://a.test:8443", named, "not-granted"],
    ["https://b.a.test", named, "not-granted"],
    ["https://A.test:443/path", named, "resolve"],
    ["https://a.test", { ...named, resolved: ["192.0.2.1", "10.0.0.1"] }, ["192.0.2.1"]],
    ["https://a.test", { ...named, resolved: ["203.0.113.9"] }, "local-address"],
    ["https://a.test", { ...named, resolved: ["::ffff:127.0.0.1"] }, "local-address"],
    [
      "https://a.test",
      { granted: ["https://a.test", "https://10.0.0.1"], resolved: ["10.0.0.1"] },
      ["10.0.0.1"],
    ],
  ];
  for (const [address, facts, expected] of table) {
    assert.deepEqual(judge(address, facts), expected, `${address} ${JSON.stringify(facts)}`);
  }
});

Deno.test("local addresses are known in every spelling", () => {
  const local = "0.0.0.0 127.9.9.9 169.254.0.1 172.31.0.1 100.64.0.1 :: ::1 fe80::1%eth0 fd00::1";
  for (const one of [...local.split(" "), "::ffff:c0a8:1", "64:ff9b::10.0.0.1"]) {
    assert.ok(isLocalAddress(plainAddress(one)), one);
  }
  for (const one of ["192.0.2.1", "172.32.0.1", "2001:db8::1", "64:ff9b::192.0.2.1"]) {
    assert.ok(!isLocalAddress(plainAddress(one)), one);
  }
});

Deno.test("no grant of a name reaches a local address, and nothing else is even looked up", async () => {
  const local = fc.tuple(fc.constantFrom("", "::ffff:"), fc.constantFrom(10, 127), fc.nat(255))
    .map(([prefix, first, last]) => `${prefix}${first}.0.0.${last}`);
  const resolved = fc.array(local, { minLength: 1 });
  const check = (name, resolved) => {
    const origin = `https://${name}.test`;
    assert.equal(judge(origin), "not-granted");
    assert.equal(judge(origin, { granted: [origin], resolved }), "local-address");
  };
  await fc.assert(fc.property(fc.stringMatching(/^[a-z]{1,9}$/), resolved, check), SEEDED);
});

Deno.test("another agent's address is never a dev address", async () => {
  const server = fc.tuple(
    fc.constantFrom("0.0.0.0", "::", "::1", "127.0.0.1"),
    fc.constantFrom("own", "unknown"),
  ).map((parts) => parts.join(" "));
  const check = (port, others, address) => {
    const verdict = judge(`http://localhost:${port}`, {
      servers: [...others, `${address} another-agent`],
    });
    assert.ok(verdict === "another-agent" || !verdict.includes(address));
  };
  const port = fc.integer({ min: 19_995, max: 20_015 });
  await fc.assert(
    fc.property(port, fc.array(server), fc.constantFrom("::1", "127.0.0.1"), check),
    SEEDED,
  );
});

const PLAIN = {
  away: true,
  isPassword: false,
  takesText: false,
  labels: [],
  submitLabels: [],
  choiceLabels: [],
};
const gesture = (name) =>
  /^(click|text)$/.test(name) ? { kind: name } : { kind: "key", ...parseChord(name) };

Deno.test("the input guard's table", () => {
  const field = { takesText: true, submitLabels: ["Pay"] };
  const table = [
    ["click", { labels: ["Next", "Pay"] }, { ask: "Pay" }],
    ["click", { labels: ["Pay"], away: false }, "allow"],
    ["Space", { labels: ["Pay"] }, { ask: "Pay" }],
    ["Tab", { labels: ["Pay"] }, "allow"],
    ["End", { choiceLabels: ["None", "Pay"] }, { ask: "Pay" }],
    ["Tab", { choiceLabels: ["Pay"] }, "allow"],
    ["Delete", {}, { ask: "The Delete key" }],
    ["Control+Enter", field, { ask: "Pay" }],
    ...["Space", "Delete", "click", "text"].map((name) => [name, field, "allow"]),
    ["text", { isPassword: true, away: false }, "allow"],
    ["Meta+V", { away: false }, { refuse: "browser-clipboard" }],
  ];
  for (const [name, facts, expected] of table) {
    assert.deepEqual(judgeInput(gesture(name), { ...PLAIN, ...facts }), expected, name);
  }
});

Deno.test("no key that edits or submits reaches a password field", async () => {
  const key = fc.oneof(
    fc.stringMatching(/^[!-~]$/),
    fc.constantFrom("Enter", "Space", "Backspace"),
  );
  const held = fc.subarray(["Control+", "Alt+", "Shift+", "Meta+"]);
  const check = (held, key, labels) =>
    "refuse" in judgeInput(gesture(held.join("") + key), { ...PLAIN, isPassword: true, labels });
  await fc.assert(fc.property(held, key, fc.array(fc.string()), check), SEEDED);
});

Deno.test("a key has no other name that the guard would miss", () => {
  for (const key of ["\n", "\r", " ", "NumpadEnter", "KeyV", "Insert", "Paste", "Ctrl+v", ""]) {
    assert.ok(!BrowserAction.safeParse({ action: "keys", keys: [key] }).success, key);
  }
});

Deno.test("a frame is away unless it and all around it are on localhost", () => {
  const [local, far] = ["http://localhost:3000/", "https://a.test/"];
  for (const chain of [[local], ["about:srcdoc", local], [`blob:${local}1`]]) {
    assert.ok(!isAway(chain));
  }
  for (const chain of [[far], [local, far], [far, local], ["about:blank"], ["about:blank", far]]) {
    assert.ok(isAway(chain));
  }
});

Deno.test("typed addresses are completed", () => {
  assert.equal(typedAddress(" localhost:3000/a ").href, "http://localhost:3000/a");
  assert.equal(typedAddress("a.test").href, "https://a.test/");
  for (
    const text of ["view-source:http://a.test", "FILE:///", "blob:http://a.test/1", "//x", "a b"]
  ) {
    assert.equal(typedAddress(text), null, text);
  }
});

Deno.test("a page cannot close its fence", async () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom(fenced("x"), "</UNTRUSTED-", "page>"));
  const check = (pieces) => fenced(pieces.join("")).match(/untrusted-page/gi).length === 2;
  await fc.assert(fc.property(fc.array(piece), check), SEEDED);
});

Deno.test("the kernel says who listens on a port", async () => {
  // Not in this process, whose sockets are also held by each child that another test forks.
  const code = `const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    Deno.addSignalListener("SIGHUP", () => (listener.close(), console.log("closed")));
    console.log("port " + listener.addr.port + ".");
    setInterval(() => {}, 1000);`;
  const child = new Child(Deno.execPath(), { args: ["eval", "--no-config", code] });
  try {
    const port = Number((await child.prints(/port (\d+)\./))[1]);
    assert.deepEqual(listenersOn(port), [{ address: "127.0.0.1", port, pid: child.pid }]);
    child.signal("SIGHUP");
    await child.prints(/closed/);
    assert.ok(listenersOn(port).every(({ pid }) => pid !== child.pid));
  } finally {
    await child.stop("SIGKILL");
  }
});
