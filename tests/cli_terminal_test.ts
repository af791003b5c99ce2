/** The command line on a real terminal, where Deno and Pond both act otherwise than on a pipe. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { SUBCOMMANDS } from "../lib/apps/cli/subcommands.ts";
import { onTerminal } from "./support/on_terminal.ts";
import { ownedAgent, plain } from "./support/work.ts";
import { INSTALL, quote, worldTest } from "./support/world.ts";

const shipped = { ...plain, install: INSTALL };

function shows(world, program, args, env) {
  const place = { cwd: world.repo, env: { ...world.env, ...env } };
  return onTerminal(`${world.install}/bin/${program}`, args, place);
}

worldTest("a terminal shows what a pipe gets, and nothing of Deno's", shipped, async (world) => {
  const { id } = await world.json(["new", "--title", "Task"]);
  await world.status(id, "idle");
  const lines = [
    ["--version"],
    ["--help"],
    ...Object.keys(SUBCOMMANDS).map((name) => [name, "--help"]),
    ["nope"],
    ["list"],
    ["list", "--json"],
    ["wait", id, "--status", "idle"],
    ["pr", id],
    ["skill", "list"],
    ["friends"],
    ["daemon", "status"],
    ["completions", "zsh"],
  ];
  for (const args of lines) {
    const [onPipe, shown] = await Promise.all([world.pond(args), shows(world, "pond", args)]);
    const expected = { code: onPipe.code, shown: onPipe.stdout + onPipe.stderr };
    assert.deepEqual(shown, expected, args.join(" "));
  }
  assert.match((await shows(world, "pond-relay", ["--help"])).shown, /^(Usage|pond-relay)/);
});

worldTest(
  "one terminal starts the daemon, and drives its agent to the end",
  shipped,
  async (world) => {
    const script = `id=$(pond new --title Task) && pond wait $id --status idle &&
    echo 'a\x1b[2Jb' >${quote(world.pondHome)}/worktrees/app/task/file &&
    pond diff $id && pond stop $id && pond archive $id && pond restore $id`;
    const env = { ...world.env, PATH: `${world.install}/bin:${world.env.PATH}` };
    const { code, shown } = await onTerminal("/bin/sh", ["-c", script], { cwd: world.repo, env });
    assert.equal(code, 0, shown);
    assert.match(shown, /^idle\ndiff --git [^]*\+a<U\+001B>\[2Jb\nstopped\narchived\nstopped\n$/);
  },
);

worldTest(
  "no cache is read or written, wherever the caller points Deno",
  shipped,
  async (world) => {
    const cache = `${world.folder}/cache`;
    const env = { DENO_DIR: cache, XDG_CACHE_HOME: cache, DENO_LOG: "debug" };
    assert.match((await shows(world, "pond", ["--version"], env)).shown, /^pond [\d.]+\n$/);
    assert.deepEqual([cache, `${world.home}/.cache`].filter(existsSync), []);
  },
);

worldTest(
  "a terminal is told at once that a sheet waits, and no other caller",
  plain,
  async (world) => {
    const { owner, id } = await ownedAgent(world);
    const reading = shows(world, "pond", ["read", id]);
    await owner.answer(null);
    assert.match((await reading).shown, /^pond: Waiting for your answer .* window\.\npond: /);

    const shell = world.shell();
    const reply = shell.request("agent.read", { id });
    await owner.answer(null);
    await reply;
    assert.deepEqual(shell.messages.filter(({ event }) => event), []);
    shell.send({ id: 9, command: "agent.read", args: { id }, hearsAsking: true });
    await shell.until(() => shell.messages.some(({ event }) => event === "asking"));
  },
);
