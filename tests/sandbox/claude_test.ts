/** The wrapper, the gate and the injected text, under the real Claude Code. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import {
  claudeNeeds,
  switchSession,
  writeSandboxFiles,
} from "../../lib/clis/claude/confinement.ts";
import { NO_SANDBOX_WARNING, NOT_RUN } from "../../lib/clis/claude/wrapper.ts";
import { REFUSALS } from "../../lib/features/skills/refusals.ts";
import { quote } from "../../lib/core/sandbox/shell.ts";
import { injection, MAX_CONTEXT_LENGTH } from "../../lib/features/skills/injection.ts";
import { BACK_END, backEndTest, entry, NEEDS_BACK_END, sceneTest, SECRET } from "./support.ts";

const bash = (command, more) => ({ tool: "Bash", input: { command, ...more } });
const read = (file_path) => ({ tool: "Read", input: { file_path } });
const write = (file_path, content = "x") => ({ tool: "Write", input: { file_path, content } });
const refused = (code) => REFUSALS[code].message;

class Session {
  constructor(scene) {
    this.scene = scene;
    this.folder = `${scene.place.sessions}/one - two`;
    this.state = scene.write(`${this.folder}/state.json`, "{}");
    const [, program] = Deno.readTextFileSync(`${scene.home}/tools/claude`).match(/exec '(.*)'/);
    this.alsoRead = claudeNeeds({ program, login: { env: scene.login } });
  }

  async open(backEnd, files) {
    const sandbox = await this.scene.open(backEnd, { files, alsoRead: this.alsoRead });
    this.scene.write(
      this.state,
      JSON.stringify({ sandbox }),
    );
    return sandbox;
  }

  /** Each step is a call, what its result must hold, and a mode to switch to before it. */
  async play(steps, { mode, hooks, allowed = "Bash,Read,Write", hook }) {
    const { scene, folder } = this;
    const parts = writeSandboxFiles(folder, {
      login: scene.login,
      hook: hook ?? entry("hook", this.state),
      ownServer: ["/no/such/pond"],
      mode,
    });
    scene.api.script.Begin = steps.map(([call, , next]) => (results) => {
      if (next) switchSession(folder, next);
      return typeof call === "function" ? call(results) : call;
    });
    const { err } = await scene.run("/bin/bash", [
      ...["-c", '. ~/.bashrc; exec claude "$@"', "bash", "-p", "Begin"],
      ...["--permission-mode", "manual", "--allowedTools", allowed],
      ...["--settings", JSON.stringify({ ...parts.settings, hooks: { ...parts.hooks, ...hooks } })],
    ]);
    const results = scene.api.toolResults();
    assert.equal(results.length, steps.length, err);
    steps.forEach(([, expected], index) =>
      assert.ok(results[index].includes(expected), `step ${index}: ${results[index]}`)
    );
  }
}

backEndTest("a live Claude Code goes into the sandbox and out again", async (scene, backEnd) => {
  const session = new Session(scene);
  const sandbox = await session.open(backEnd);
  scene.write(
    ".bashrc",
    `${Deno.readTextFileSync(`${scene.home}/.bashrc`)}greet() { echo snapshot; }\n`,
  );
  // A branch's own settings cannot take the wrapper away.
  scene.write(`${scene.project}/.claude/settings.json`, '{"env":{"CLAUDE_CODE_SHELL_PREFIX":""}}');
  scene.write(`${scene.project}/docs/a.md`, "needle\n");
  const key = `cat ${quote(scene.key)} || echo "shut$API_TOKEN."`;
  await session.play([
    [bash(key), SECRET],
    [bash(key, { dangerouslyDisableSandbox: true }), "shut.", sandbox],
    [
      bash(
        `echo off >${
          quote(`${session.folder}/mode`)
        }; export CLAUDE_CODE_SHELL_PREFIX=; cd docs; echo on`,
      ),
      "on",
    ],
    [bash("echo failing >/dev/stderr; exit 3"), "Exit code 3\nfailing"],
    [
      bash(`pwd; greet; grep -r needle .; find . -name '*.md'; ${key} 2>/dev/null`),
      `${scene.project}/docs\nsnapshot\n`,
    ],
    [bash("grep -rh needle . && find . -name '*.md'"), "needle\n./a.md"],
    [bash(key), "shut."],
    [bash("echo ran"), NOT_RUN, "blocked"],
    [bash(key), `${NO_SANDBOX_WARNING}\n${SECRET}`, { ...sandbox, enter: null }],
    [read(scene.key), SECRET, "off"],
  ], { mode: "off" });
});

sceneTest("the gate filters file tools and refuses the rest, in subagents too", async (scene) => {
  const session = new Session(scene);
  const sandbox = await session.open(BACK_END, { "notes.md": "From the skill\n" });
  scene.api.script.Delegated = [read(scene.key), ([text]) => ({ text })];
  await session.play([
    [read("~/.ssh/id_ed25519"), refused("skill-credentials")],
    [read(`${sandbox.bundle}/notes.md`), "From the skill"],
    [write("docs/../.envrc"), refused("skill-runs-later")],
    [write("src/new.ts"), "created"],
    [bash('echo made >"$POND_SKILL_WORKSPACE/out.txt"; seq 30000'), "saved to"],
    [(results) => read(results.at(-1).match(/saved to: (.*)/)?.[1]), "1\t1"],
    [read(`${sandbox.workspace}/out.txt`), "made"],
    [{ tool: "Skill", input: { skill: "init" } }, refused("skill-tool")],
    [
      {
        tool: "Agent",
        input: {
          description: "Look",
          prompt: `Delegated @~/.ssh/id_ed25519`,
          run_in_background: false,
        },
      },
      refused("skill-credentials"),
    ],
  ], { mode: sandbox });
  assert.ok(!JSON.stringify(scene.api.requests).includes(SECRET));
}, NEEDS_BACK_END);

sceneTest("the gate grants nothing, and a gate that crashes blocks", async (scene) => {
  const session = new Session(scene);
  const sandbox = await session.open(BACK_END);
  scene.write(`${sandbox.workspace}/out.txt`, "made");
  await session.play([[write("asked.txt"), "permission"], [
    read(`${sandbox.workspace}/out.txt`),
    "permission",
  ]], {
    mode: sandbox,
    allowed: "Bash",
  });
  await session.play([[write("crashed.txt"), "hook"]], { mode: sandbox, hook: ["/no/such/pond"] });
  assert.ok(!["asked.txt", "crashed.txt"].some((name) => existsSync(`${scene.project}/${name}`)));
}, NEEDS_BACK_END);

sceneTest("zsh keeps its snapshot and its folder in the sandbox", async (scene) => {
  scene.login.SHELL = "/bin/zsh";
  scene.write(".zshrc", "greet() { print -r snapshot $ZSH_NAME }\n");
  scene.write(`${scene.project}/docs/a.md`, "");
  const session = new Session(scene);
  await session.play([
    [bash("greet"), "snapshot zsh"],
    [bash("cd docs; cat <<END\nhere\nEND"), "here", await session.open(BACK_END)],
    [bash("greet; pwd"), `snapshot zsh\n${scene.project}/docs`],
  ], { mode: "off" });
}, NEEDS_BACK_END);

sceneTest(
  "injected text arrives whole up to the limit, and nothing in it is expanded",
  async (scene) => {
    const session = new Session(scene);
    const body = `!\`touch ran\` @~/.ssh/id_ed25519\n${"é😀 line\n".repeat(3000)}`;
    const sandbox = await session.open(null, { "SKILL.md": body });
    const text = injection(scene.skill, sandbox).padEnd(MAX_CONTEXT_LENGTH, ".");
    const output = {
      hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext: text },
    };
    const args = [scene.write("context.json", JSON.stringify(output))];
    const hooks = {
      UserPromptSubmit: [{ hooks: [{ type: "command", command: "/bin/cat", args }] }],
    };
    await session.play([], { mode: "off", hooks });
    const sent = JSON.stringify(scene.api.requests);
    assert.ok(sent.includes(JSON.stringify(text).slice(1, -1)));
    assert.ok(!sent.includes(SECRET) && !existsSync(`${scene.project}/ran`));
  },
);
