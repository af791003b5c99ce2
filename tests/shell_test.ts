/** An agent's environment is what the user's shell has in their checkout. */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { systemClock } from "../lib/base/async/clock.ts";
import { askOnTerminal } from "../lib/core/terminal/ask_shell.ts";
import { userShell } from "../lib/os/platform/user_database.ts";
import { findProgram } from "../lib/os/process/find_program.ts";
import { enterFolder } from "../lib/os/process/folder_tools.ts";
import { LoginShell } from "../lib/os/process/login_shell.ts";
import { plain } from "./support/work.ts";
import { quote, worldTest } from "./support/world.ts";

const program = (name) => findProgram(name, Deno.env.toObject());
const [FISH, TMUX] = ["fish", "tmux"].map(program);
const FISH_RC = { ".config/fish/config.fish": "status is-interactive; and set -x B 2\n" };

/** Each sets A to 1 and B to 2. */
const START_UPS = {
  "a profile, and exec fish": ["bash", {
    ".bash_profile": "export A=1; . ~/.bashrc",
    ".bashrc": `exec ${FISH}`,
    ...FISH_RC,
  }],
  "exec fish from a .bashrc that no profile reads": ["bash", {
    ".profile": "export A=1",
    ".bashrc": `[ -t 0 ] && exec ${FISH} -l`,
    ...FISH_RC,
  }],
  "fish as a child of zsh": ["zsh", { ".zprofile": "export A=1", ".zshrc": FISH, ...FISH_RC }],
  "exec zsh from sh": ["sh", {
    ".profile": `export A=1; exec ${program("zsh")} -l`,
    ".zshrc": "export B=2",
  }],
  "variables for a terminal only": ["zsh", {
    ".zshrc": "tty -s && export A=1; [[ -t 1 ]] || return; export B=2",
  }],
  "exec tmux": ["bash", {
    ".bash_profile": `export A=1; [ -z "$TMUX" ] && exec ${TMUX} new -A -s main; export B=2`,
  }],
  "exec tmux, by TERM": ["zsh", {
    ".zshrc": `export A=1; [[ $TERM == screen* ]] || exec ${TMUX}; export B=2`,
  }],
  "variables for outside tmux only": ["zsh", {
    ".zshrc": `[ -z "$TMUX" ] && export A=1; export B=2`,
  }],
  "tcsh": ["tcsh", { ".login": "setenv A 1\n", ".tcshrc": "setenv B 2\n" }],
};

worldTest("start-up files give their variables, whatever they do", async (world, t) => {
  let count = 0;
  const read = (SHELL, files, means) => {
    const HOME = `${world.home}/${count++}`;
    for (const [path, text] of Object.entries(files)) world.write(`${HOME}/${path}`, text);
    // With this folder, fish starts no job to build its completions.
    Deno.mkdirSync(`${HOME}/.local/share/fish/generated_completions`, { recursive: true });
    const env = { ...world.env, HOME, SHELL, TMUX_TMPDIR: world.env.TMPDIR, TEXT: "é\n=\r'" };
    return new LoginShell(env, systemClock, { askOnTerminal, ...means }).get();
  };
  for (const [name, [shell, files]] of Object.entries(START_UPS)) {
    await t.step(name, async () => {
      const { env, gap } = await read(program(shell), files);
      assert.deepEqual([env.A, env.B, env.TEXT, env.TMUX, gap], [
        "1",
        "2",
        "é\n=\r'",
        undefined,
        null,
      ]);
      const sessions = spawnSync(TMUX, ["list-sessions"], {
        env: { TMUX_TMPDIR: world.env.TMPDIR },
      });
      assert.equal(String(sessions.stdout), "");
    });
  }
  await t.step("an rc file that exits leaves the profile's variables, and a gap", async () => {
    const { env, gap } = await read(program("zsh"), {
      ".zprofile": "export A=1",
      ".zshrc": "exit",
    });
    assert.deepEqual([env.A, gap], ["1", "unfinished"]);
  });
  await t.step("an rc file that asks a question is read with no terminal", async () => {
    const { env, gap } = await read(
      program("zsh"),
      { ".zshrc": "read answer; export A=1$answer" },
      {
        askOnTerminal: (question) => askOnTerminal({ ...question, timeoutMs: 300 }),
      },
    );
    assert.deepEqual([env.A, gap], ["1", "asks"]);
  });
  await t.step("an edit applies at once, and nothing else makes the shell run again", async () => {
    const HOME = `${world.home}/edited`;
    const rc = (text) =>
      world.write(`${HOME}/.profile`, `echo >> ~/runs; echo : >> ~/made; . ~/made; ${text}\n`);
    rc("exit");
    const shell = new LoginShell({ ...world.env, HOME, SHELL: "/bin/sh" }, systemClock);
    assert.equal((await shell.get()).gap, "unfinished");
    world.write(`${HOME}/more`, "export A=1");
    rc('. "$HOME/more"');
    assert.partialDeepStrictEqual(await shell.get(), { gap: null, env: { A: "1" } });
    world.write(`${HOME}/more`, "export A=22");
    assert.equal((await shell.get()).env.A, "22");
    const runs = Deno.readTextFileSync(`${HOME}/runs`);
    await shell.get();
    assert.equal(Deno.readTextFileSync(`${HOME}/runs`), runs);
  });
  await t.step("an unset or missing SHELL gives way to the user database's", async () => {
    assert.match(userShell(), /^\//);
    for (const unusable of ["", "/no/such/shell"]) {
      const accountShell = () => program("zsh");
      const { env, shell } = await read(unusable, { ".zshrc": "export A=1" }, { accountShell });
      assert.deepEqual([env.A, env.SHELL, shell], ["1", program("zsh"), program("zsh")]);
    }
  });
});

const SHOW = `echo "[$TOKEN|$OTHER|$(tool)]"`;

worldTest(
  "every terminal has what direnv gives the checkout, once allowed",
  plain,
  async (world) => {
    world.env.PATH += `:${dirname(program("direnv"))}`;
    const direnv = (cwd, ...args) =>
      execFileSync(program("direnv"), args, { cwd, env: world.env, stdio: "pipe" });
    world.write(".bashrc", `PATH="$HOME/tools:$PATH"; eval "$(direnv hook bash)"\n`);
    world.write(
      `${world.repo}/bin/tool`,
      '#!/bin/sh\ncase $0 in "$POND_WORKTREE"/*) echo own; esac',
      0o755,
    );
    world.commit(world.repo, {
      ".envrc": 'export TOKEN=mine; PATH_add bin; echo "$PWD" >>~/ran\n',
    });
    // The daemon starts from a shell that is in another project.
    const other = dirname(world.write("other/.envrc", "export OTHER=leaked\n"));
    direnv(other, "allow");
    Object.assign(world.env, JSON.parse(direnv(other, "export", "json")));
    const owner = await world.owner();

    assert.match(
      (await world.pond(["new"])).stderr,
      /lacks what your checkout's .envrc sets.*direnv allow/,
    );
    assert.ok(!existsSync(`${world.home}/ran`));

    direnv(world.repo, "allow");
    for (const [kind, command] of [["setup", `${SHOW} >out`], ["run", `${SHOW}; read line`]]) {
      await owner.call("settings.command", { repo: world.repo, kind, command });
    }
    const { id, warnings, worktree } = await world.json(["new"]);
    assert.deepEqual(warnings, []);
    await owner.status(id, "idle");
    assert.equal(Deno.readTextFileSync(`${worktree}/out`), "[mine||own]\n");
    await owner.call("run.start", { id });
    await owner.call("shell.open", { id });
    await (await world.peerInside(owner, id)).call("self.terminal.open", {});
    for (const kind of ["claude", "run", "shell", "extra"]) {
      const terminal = await owner.terminal(id, kind);
      if (kind !== "run") await owner.type(terminal, `${SHOW}\r`);
      await owner.sees(terminal, /\[mine\|\|own\]/);
    }
    const folders = Deno.readTextFileSync(`${world.home}/ran`).trim().split("\n");
    assert.deepEqual([...new Set(folders)], [world.repo]);
  },
);

Deno.test({
  name: "mise gives a trusted folder's variables (only where mise is installed)",
  ignore: !program("mise"),
}, async () => {
  const HOME = Deno.realPathSync(Deno.makeTempDirSync());
  const folder = `${HOME}/app`;
  Deno.mkdirSync(folder);
  Deno.writeTextFileSync(`${folder}/mise.local.toml`, '[env]\nA = "1"\n');
  Deno.writeTextFileSync(`${HOME}/.bashrc`, `eval "$(${quote(program("mise"))} activate bash)"`);
  const PATH = `/usr/bin:/bin:${dirname(program("mise"))}`;
  const starter = { HOME, PATH, SHELL: "/bin/bash", MISE_OFFLINE: "1" };
  const { env } = await new LoginShell(starter, systemClock).get();
  assert.deepEqual((await enterFolder(folder, env)).failed, ["mise"]);
  // With CI set, mise takes every file as trusted and records nothing.
  await new Deno.Command(program("mise"), { args: ["trust"], cwd: folder, env, clearEnv: true })
    .output();
  assert.partialDeepStrictEqual(await enterFolder(folder, env), { env: { A: "1" } });
  Deno.removeSync(HOME, { recursive: true });
});
