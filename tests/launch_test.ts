/** How Claude Code is found, and what it is started with. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { checkShell } from "../lib/apps/doctor/checks/programs.ts";
import { findProgram } from "../lib/os/process/find_program.ts";
import { eventually } from "./support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "./support/world.ts";

const RECORDER = `env > "$HOME/env.tmp"; mv "$HOME/env.tmp" "$HOME/env"; ${PLAIN_SHELL}`;

for (
  const [shell, file, code] of [
    ["bash", ".bashrc", 'PATH="$HOME/tools:$PATH"'],
    ["bash", ".bash_profile", 'PATH="$HOME/tools:$PATH"'],
    ["zsh", ".zshrc", 'PATH="$HOME/tools:$PATH"'],
    ["fish", ".config/fish/config.fish", 'set -x PATH "$HOME/tools" $PATH'],
  ]
) {
  worldTest(
    `claude is found when only a chatty ${file} adds it`,
    { claude: PLAIN_SHELL },
    async (world) => {
      world.env.SHELL = findProgram(shell, Deno.env.toObject());
      Deno.removeSync(`${world.home}/.bashrc`);
      world.write(file, `echo "PATH=/nowhere"; echo welcome >&2; ${code}\n`);
      await world.status((await world.json(["new"])).id, "idle");
    },
  );
}

worldTest("a start-up file that hangs gets a sentence, and a set path gets past it", {
  claude: PLAIN_SHELL,
}, async (world) => {
  // Nothing on this PATH, so that no claude of the machine's can be found.
  world.env.PATH = `${world.folder}/empty`;
  world.write(".bash_profile", "echo hello; /bin/sleep 600\n");
  const owner = await world.owner();
  const { exit, message } = await world.failure(["new"]);
  assert.equal(exit, 1);
  assert.match(message, /start-up files did not finish.*Settings/);

  await assert.rejects(owner.call("settings.claudePath", { path: "~/.bash_profile" }), {
    code: "claude-path",
  });
  await owner.call("settings.claudePath", { path: "~/tools/claude" });
  const { id, warnings } = await world.json(["new"]);
  assert.match(warnings.join(), /start-up files did not finish/);
  assert.match(checkShell((await owner.call("doctor.facts")).shell).found, /did not answer/);
  await world.status(id, "idle");
});

worldTest(
  "a missing claude gets a clear error and leaves nothing, until it is installed",
  async (world) => {
    world.env.PATH = `${world.folder}/empty`;
    world.write(".bashrc", 'export PATH="$HOME/tools"\n');
    Deno.removeSync(`${world.home}/tools/claude`);
    const { exit, message } = await world.failure(["new", "hello there"]);
    assert.equal(exit, 1);
    assert.match(message, /Claude Code was not found/);
    assert.deepEqual(await world.json(["list"]), []);
    assert.equal(world.git(world.repo, "branch", "--format=%(refname:short)"), "main");
    assert.ok(!existsSync(`${world.pondHome}/worktrees`));

    world.setClaude(PLAIN_SHELL);
    await world.status((await world.json(["new"])).id, "idle");
  },
);

worldTest("a daemon started inside Claude Code passes on provider settings, not markers", {
  claude: RECORDER,
}, async (world) => {
  const markers = [
    "CLAUDECODE",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_PID",
    "AI_AGENT",
    "TMUX",
    "GIT_DIR",
  ];
  const kept = {
    CLAUDE_CODE_USE_BEDROCK: "1",
    AWS_PROFILE: "work",
    CLAUDE_CONFIG_DIR: `${world.home}/config`,
  };
  await world.json(["new"], {
    env: { ...kept, ...Object.fromEntries(markers.map((name) => [name, "1"])) },
  });
  await eventually(() => existsSync(`${world.home}/env`));
  const lines = Deno.readTextFileSync(`${world.home}/env`).split("\n");
  for (const name of [...markers, "DENO_", "POND_CARRIED"]) {
    assert.ok(!lines.some((line) => line.startsWith(name)), name);
  }
  for (const [name, value] of Object.entries(kept)) {
    assert.ok(lines.includes(`${name}=${value}`), name);
  }
});

worldTest("a prompt file saved with a BOM and CRLF reads as a clean one", async (world) => {
  const { id, title } = await world.json(["new", "-"], {
    input: "\ufeff\r\nFix café\r\nsecond line",
  });
  assert.equal(title, "Fix café");
  await world.status(id, "idle");
  assert.equal(world.api.prompts()[0].trim(), "Fix café\nsecond line");
  assert.match(
    (await world.failure(["new", "-"], { input: Uint8Array.of(255, 254, 65, 0) })).message,
    /not UTF-8/,
  );
});

worldTest("no repository or user setting turns off the prompts or Pond's hooks", {
  script: { EDIT: [{ tool: "Bash", input: { command: "touch edited" } }] },
}, async (world) => {
  const users = JSON.stringify({
    permissions: { defaultMode: "bypassPermissions" },
    skipDangerousModePermissionPrompt: true,
  });
  world.write(".claude/settings.json", users);
  world.commit(world.repo, {
    ".claude/settings.json": JSON.stringify({
      disableAllHooks: true,
      permissions: { defaultMode: "acceptEdits" },
      env: {
        POND_HOME: "/nowhere",
        NODE_OPTIONS: "--require /nowhere.js",
        CLAUDE_CODE_SIMPLE: "1",
      },
    }),
  });
  const owner = await world.owner();
  const { id } = await world.json(["new", "EDIT it"]);
  await world.status(id, "needs-you");

  // Only a hook can tell Pond the id of the conversation that /clear begins.
  const terminal = await owner.terminal(id);
  await eventually(async () => /proceed/.test(await world.screen(id)));
  await owner.type(terminal, "\x1b");
  await world.status(id, "idle");
  await owner.type(terminal, "\x1b[200~/clear\x1b[201~\r");
  await eventually(() => {
    const ids = [...world.files(`${world.home}/.claude/projects`).keys()].flatMap((path) =>
      path.match(/[\w-]+(?=\.jsonl$)/) ?? []
    );
    const stored = [...world.files(world.pondHome).values()].join();
    return ids.length === 2 && ids.every((id) => stored.includes(id));
  });

  await owner.call("settings.permissionMode", { repo: world.repo, mode: "claude-default" });
  const other = await world.json(["new"]);
  await world.status(other.id, "idle");
  await eventually(async () =>
    /Bypass permissions mode was disabled|(edits|mode) on/.test(await world.screen(other.id))
  );
  assert.doesNotMatch(await world.screen(other.id), /bypass permissions on/i);
  assert.equal(Deno.readTextFileSync(`${world.home}/.claude/settings.json`), users);
});

worldTest(
  "a project's permission mode reaches Claude Code, and a bypass cannot be set",
  async (world) => {
    const owner = await world.owner();
    for (const [mode, shown] of [["plan", /plan mode on/], ["accept-edits", /accept edits on/]]) {
      await owner.call("settings.permissionMode", { repo: world.repo, mode });
      const { id } = await world.json(["new"]);
      await eventually(async () => shown.test(await world.screen(id)));
    }
    const bypass = owner.call("settings.permissionMode", {
      repo: world.repo,
      mode: "bypassPermissions",
    });
    await assert.rejects(bypass, { code: "bad-argument" });
  },
);
