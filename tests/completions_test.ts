/** Presses Tab in the real shells. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { PLAIN_SHELL, quote, worldTest } from "./support/world.ts";
import { eventually } from "./support/waiting.ts";

/** Each shell's command and start-up file. Ctrl-T adds the line to ~/NAME.lines and clears it. */
const SHELLS = {
  bash: (world) => {
    const rc = `eval "$(pond completions bash)"; PS1='ready> '
      bind '"\\C-t": "\\C-aecho \\C-e >>~/bash.lines\\C-m"'`;
    return `bash --noprofile --rcfile ${quote(world.write("bash/rc", rc))} -i`;
  },
  zsh: (world, script) => {
    world.write("zsh/functions/_pond", script);
    world.write(
      "zsh/.zshrc",
      `fpath=(~/zsh/functions $fpath); autoload -U compinit; compinit -u -D; PS1='ready> '
      bindkey -e; bindkey -s '^T' '^Aecho ^E >>~/zsh.lines^M'`,
    );
    return 'env ZDOTDIR="$HOME/zsh" zsh -d -i';
  },
  fish: (world) => {
    const rc = `pond completions fish | source; function fish_prompt; echo 'ready> '; end
      set fish_autosuggestion_enabled 0
      bind \\ct 'eval "echo "(commandline)" >>~/fish.lines"; commandline ""'`;
    return `fish --no-config --private -C ${quote(`source ${quote(world.write("fish/rc", rc))}`)}`;
  },
};

worldTest("Tab completes in bash, zsh and fish", { claude: PLAIN_SHELL }, async (world, t) => {
  const owner = await world.owner();
  const { id } = await world.json(["new", "--title", "Fix: $(it)"]);
  const terminal = await owner.terminal(id);
  const { worktree } = await world.status(id, "idle");
  Deno.mkdirSync(`${worktree}/some folder`);
  world.write(`${worktree}/some file`, "");
  const cases = {
    "pond arc": "pond archive",
    "pond daemon res": "pond daemon restart",
    "pond new --ti": "pond new --title",
    "pond stop ": `pond stop ${id}`,
    "pond wait x --status idle,ne": "pond wait x --status idle,needs-you",
    "pond wait x --status=wo": "pond wait x --status=working",
    "pond new --repo so": "pond new --repo some folder",
    "pond hoo": "pond hoo",
  };
  for (const [name, start] of Object.entries(SHELLS)) {
    await t.step(name, async () => {
      const { script } = await world.json(["completions", name]);
      const shows = (text) => eventually(async () => (await screen()).includes(text), text);
      const screen = async () => (await owner.call("agent.read", { id })).text;
      await owner.type(terminal, `clear; ${start(world, script)}; clear; echo ${name}-$?-ended\r`);
      await shows("ready>");
      const file = `${world.home}/${name}.lines`;
      const lines = () => existsSync(file) ? Deno.readTextFileSync(file).split("\n") : [];
      for (const [index, [typed, completed]] of Object.entries(cases).entries()) {
        await owner.type(terminal, `${typed}\t\x14`);
        await eventually(() => lines().length > index + 1, `${name} to take ${typed}`);
        assert.equal(lines()[index].replace(/\/$/, ""), completed);
      }
      await owner.type(terminal, "exit 0\r");
      await shows(`${name}-0-ended`);
    });
  }
});

worldTest("a bash with no compopt, as on macOS, gets a folder's name quoted", async (world) => {
  Deno.mkdirSync(`${world.repo}/a $(echo b);c`);
  const { script } = await world.json(["completions", "bash"]);
  const code = `enable -n compopt 2>/dev/null; ${script}
    COMP_WORDS=(pond new --repo a) COMP_CWORD=3; _pond pond a; eval "printf '<%s>' $COMPREPLY"`;
  const env = { ...world.env, PATH: `${world.install}/bin:${world.env.PATH}` };
  const shown = execFileSync("/bin/bash", ["--norc", "-c", code], { cwd: world.repo, env });
  assert.equal(shown.toString(), "<a $(echo b);c>");
});

worldTest("completing an id starts no daemon, and another shell is refused", async (world) => {
  assert.deepEqual(await world.json(["completions", "zsh", "--", "stop", ""]), []);
  assert.equal(existsSync(world.pondHome), false);
  const { exit, message } = await world.failure(["completions", "csh"]);
  assert.equal(exit, 2);
  assert.match(message, /bash, zsh or fish/);
});
