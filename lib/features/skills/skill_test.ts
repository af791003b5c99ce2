import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Refusal } from "../../base/refusal.ts";
import { hashBundle } from "./bundle.ts";
import { injection, MAX_CONTEXT_LENGTH } from "./injection.ts";
import { isSkillName } from "./names.ts";
import { refusal } from "./refusals.ts";
import { describeSkill } from "./skill.ts";

const SEEDED = { seed: 1, numRuns: 500 };
const file = (path, text) => ({ path, bytes: new TextEncoder().encode(text), executable: false });
const describe = (text, ...more) => describeSkill([file("SKILL.md", text), ...more], "My Folder");
const front = (...lines) => `---\n${lines.join("\n")}\n---\nBody\n`;
const refusal = (code) => (error) => error.failure?.code === code;

Deno.test("front matter is read as authors write it", () => {
  const plain = front("name: pdf", "description: Use when: asked");
  for (
    const text of [
      plain,
      `\ufeff${plain}`,
      `\n\n${plain}`,
      plain.replaceAll("\n", "\r\n"),
      plain.replaceAll("\n", "\r"),
      plain.replaceAll("\n", "  \n"),
      front("Name: PDF", 'DESCRIPTION: "Use when: asked"'),
      front("name:pdf", "description:\tUse when: asked"),
      front(
        "# A comment",
        "name: 'pdf' # and another",
        "description: >-",
        "  Use when:",
        "  asked",
      ),
      front("name: pdf", "description: |", "\tUse when:", "\tasked"),
      front("name: pdf", "description: Use when:", "  asked"),
      front("name: old", "name: pdf", "hint: [a] [b]", "description: Use when: asked"),
      front("name: pdf", "description: Use when: asked", "metadata:", "  name: other"),
      front('{ "name": "pdf", "description": "Use when: asked" }'),
    ]
  ) {
    const { info, manifest } = describe(text);
    const found = [info.name, info.description, manifest.body.trim()];
    assert.deepEqual(found, ["pdf", "Use when: asked", "Body"], JSON.stringify(text));
  }
});

Deno.test("a description keeps what YAML would take for syntax, and hides nothing", () => {
  for (
    const text of ["Fix issue #12 in C#", '"Quoted" first', "[Beta] tool", "*Bold* @you", "no"]
  ) {
    assert.equal(describe(front(`description: ${text}`)).info.description, text);
  }
  assert.equal(describe(front("description: a\x1b[2Jb")).info.description, "a<U+001B>[2Jb");
});

Deno.test("a missing name comes from the folder, and a missing description from the text", () => {
  for (const text of ["# Title\n\nBody\n", front(), front("name:"), front("name: 修复")]) {
    const { name, description } = describe(text).info;
    assert.deepEqual([name, description], ["my-folder", "Body"]);
  }
  assert.equal(describe(front("name: ../Café Menu_2")).info.name, "cafe-menu-2");
});

Deno.test("a file that cannot be a skill is refused with its cause", () => {
  assert.throws(() => describe(" \n"), refusal("skill-not-text"));
  assert.throws(() => describe("-\0-\0-\0"), refusal("skill-not-text"));
  assert.throws(() => describe("---\nname: a\nBody"), refusal("skill-front-matter"));
  assert.throws(() => describeSkill([file("skill.md", "Body")], "修复"), refusal("skill-name"));
});

Deno.test("what Pond never honours is reported", () => {
  const ignored = (...args) => describe(...args).info.ignored;
  assert.deepEqual(ignored(front("description: a: b", "Hooks:", "  Stop: []")), ["hooks"]);
  assert.deepEqual(ignored(front("allowed_tools: Bash(git:*), Read")), ["allowed-tools"]);
  assert.deepEqual(ignored("Status: !`git status`"), ["inline-shell"]);
  assert.deepEqual(ignored("```!\ndate\n```"), ["inline-shell"]);
  assert.deepEqual(ignored("Errors such as `#REF!` and `#DIV/0!`"), []);
  assert.deepEqual(ignored("Body", file(".mcp.json", "{")), ["servers"]);
});

Deno.test("local MCP servers are read from both places, and remote ones are reported", () => {
  const { servers, ignored } = describe(
    front("mcp-servers:", "  One:", "    command: a", "    args: [--port, 80]"),
    file(
      ".mcp.json",
      '\ufeff{"mcpServers":{"two":{"command":"b","env":{"N":1}},"web":{"url":"x"}}}',
    ),
  ).info;
  assert.deepEqual(servers, [
    { name: "one", command: "a", args: ["--port", "80"], env: {} },
    { name: "two", command: "b", args: [], env: { N: "1" } },
  ]);
  assert.deepEqual(ignored, ["servers"]);
});

Deno.test("any front matter gives a usable skill or a refusal", async () => {
  const pieces = ["name", "description", "mcp-servers", ": ", "\n", "  ", "---", "&a ", "*a", "<<"];
  const piece = fc.oneof(
    fc.constantFrom(...pieces, ..."[]{}>|\"'#!-"),
    fc.string({ unit: "binary" }),
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (parts) => {
      try {
        const { name, description } = describe(front(parts.join(""))).info;
        return isSkillName(name) && !/\p{Cc}/u.test(description);
      } catch (error) {
        return error instanceof Refusal;
      }
    }),
    SEEDED,
  );
});

Deno.test("the hash covers names, content, the executable bit and where files end", () => {
  const bundles = [
    [file("a", "xy")],
    [file("b", "xy")],
    [file("a", "xz")],
    [{ ...file("a", "xy"), executable: true }],
    [file("a", "x"), file("y", "")],
  ];
  assert.equal(new Set(bundles.map(hashBundle)).size, bundles.length);
});

Deno.test("the injected text fits, and says on which line to read on", async () => {
  const places = { enter: "/enter", bundle: "/$&", workspace: "/workspace" };
  assert.match(injection(describe("Run {baseDir}/x"), places), /\nRun \/\$&\/x$/);
  await fc.assert(
    fc.property(fc.array(fc.nat(4000), { maxLength: 12 }), (lengths) => {
      const lines = ["---", "---", ...lengths.map((length, at) => `<${at}>`.padEnd(length, "é"))];
      const text = injection(describe(lines.join("\n")), places);
      const next = Number(text.match(/from line (\d+)/)?.[1] ?? lines.length + 1);
      const shown = lines.slice(2).filter((line) => text.includes(line));
      assert.deepEqual(shown, lines.slice(2, next - 1));
      return text.length <= MAX_CONTEXT_LENGTH;
    }),
    SEEDED,
  );
});
