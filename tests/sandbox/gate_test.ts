import assert from "node:assert/strict";
import * as fc from "fast-check";
import { answerToolHook } from "../../lib/clis/claude/tool_hook.ts";
import { toolUse } from "../../lib/clis/claude/tools.ts";
import { gate } from "../../lib/features/skills/gate.ts";
import { steering } from "../support/steering.ts";

const session = "01234567-89ab-cdef-0123-456789abcdef";
const sandbox = {
  project: "/h/app",
  bundle: "/h/pond/skill",
  workspace: "/h/pond/work",
  temp: "/h/pond/tmp",
  credentials: ["/h/.ssh"],
  guarded: ["tools/hooks"],
  policy: {},
};
const WRITERS = {
  Write: "file_path",
  Edit: "file_path",
  NotebookEdit: "notebook_path",
};

/** On a disk with no links. */
function verdict(tool, input = {}, cwd = "/h/app") {
  const use = toolUse({ tool, input, cwd, session });
  const real = use.path;
  const traced = real && { real, trail: [real] };
  const { is, code } = gate(use, {
    sandbox,
    steering,
    skillTools: ["mcp__pond__skill_a_b"],
    traced,
  });
  return code ?? is;
}

Deno.test("only known tools that reach nothing pass", () => {
  for (const tool of ["Bash", "TodoWrite", "Agent", "mcp__pond__skill_a_b"]) {
    assert.equal(verdict(tool), "pass");
  }
  const others = `WebFetch WebSearch Skill Monitor Workflow SendMessage EnterWorktree CronCreate
    ScheduleWakeup mcp__pond__open_terminal mcp__pond__skill_a_c mcp__other__x bash constructor
    MultiEdit`;
  for (const tool of others.split(/\s+/)) assert.equal(verdict(tool), "skill-tool", tool);
  assert.equal(verdict("Agent", { isolation: "worktree" }), "skill-tool");
});

Deno.test("each place has its rule for reading, searching and writing", () => {
  for (
    const [path, read, search = read, write = read] of [
      ["/h/app/src/a.ts", "pass"],
      ["src/.gitignore", "pass"],
      ["/h/app2/a.ts", "skill-outside"],
      ["/h", "skill-outside"],
      ["/h/.ssh/config", "skill-credentials"],
      ["/h/pond/skill/a.md", "pass", "pass", "skill-read-only"],
      ["/h/pond/work/a.png", "pass-copy", "skill-use-shell", "skill-use-shell"],
      [`/t/${session}/tasks/a.output`, "pass", "pass", "skill-read-only"],
      [`/t/${session.replace("0", "1")}/tasks/a.output`, "skill-outside"],
      ["~/x", "skill-tool-input"],
      ["a/../b", "skill-tool-input"],
      [".envrc ", "skill-tool-input"],
      [["a"], "skill-tool-input"],
    ]
  ) {
    assert.equal(verdict("Read", { file_path: path }), read, path);
    for (const tool of ["Glob", "Grep"]) assert.equal(verdict(tool, { path }), search, path);
    for (const [tool, field] of Object.entries(WRITERS)) {
      assert.equal(verdict(tool, { [field]: path }), write, path);
    }
  }
});

Deno.test("files that run later can be read and not written, however they are spelled", () => {
  const paths = `.git .git/hooks/x a/.GIT/config .g\u200cit/config .claude/settings.json .mcp.json
    a/CLAUDE.md .envrc .husky/pre-commit .vscode/tasks.json .github/workflows/ci.yml a/HEAD
    node_modules/.bin/tsc Tools/Hooks/pre-push`;
  for (const file_path of paths.split(/\s+/)) {
    assert.equal(verdict("Write", { file_path }), "skill-runs-later", file_path);
    assert.equal(verdict("Read", { file_path }), "pass");
  }
});

Deno.test("a search cannot leave by its pattern or by the current folder", () => {
  for (const pattern of ["**/*.{ts,tsx}", "src/[...slug]/*", "a..b", ".*", "./a/*.test.*"]) {
    assert.equal(verdict("Glob", { pattern }), "pass", pattern);
  }
  for (
    const pattern of ["/h/**", "~/*", "../*", "a/../../*", "{a,/h}/*", "{..,a}/*", ".{.,}/*", ".."]
  ) {
    assert.equal(verdict("Glob", { pattern }), "skill-tool-input", pattern);
    assert.equal(verdict("Grep", { pattern: "x", glob: pattern }), "skill-tool-input", pattern);
  }
  assert.equal(verdict("Grep", { pattern: "/../" }), "pass");
  assert.equal(verdict("Grep", { pattern: "x" }, "/h"), "skill-outside");
});

Deno.test("no write passes outside the project or into .git", async () => {
  const name = fc.constantFrom(
    "",
    ".",
    "..",
    "h",
    "app",
    "app2",
    "pond",
    "skill",
    ".git",
    "~",
    "x",
  );
  await fc.assert(
    fc.property(fc.array(name, { maxLength: 7 }), (names) => {
      const file_path = names.join("/");
      const { pathname } = new URL(file_path.replace(/\/+/g, "/"), "file:///h/app/");
      return verdict("Write", { file_path }) !== "pass" ||
        /^\/h\/app(\/|$)/.test(pathname) && !pathname.includes(".git");
    }),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("the hook says nothing for a pass, and denies when anything fails", async () => {
  const input = JSON.stringify({
    tool_name: "Write",
    tool_input: { file_path: "a", content: "b" },
  });
  const decision = async (...args) =>
    JSON.parse(await answerToolHook(...args)).hookSpecificOutput.permissionDecision;
  const pass = (call) => (assert.deepEqual(call.input, { file_path: "a" }), {});
  assert.equal(await answerToolHook(input, pass), "");
  assert.equal(await decision(input, () => ({ change: { file_path: "c" } })), undefined);
  assert.equal(await decision(input, () => Promise.reject(new Error())), "deny");
  assert.equal(await decision(input, () => null), "deny");
  assert.equal(await decision("{", pass), "deny");
});
