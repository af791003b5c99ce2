import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { SUBCOMMANDS } from "../lib/apps/cli/subcommands.ts";
import { plain } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

worldTest(
  "every command has help, and neither help nor a mistake starts the daemon",
  async (world) => {
    const overview = (await world.pond(["--help"])).stdout;
    for (const name of Object.keys(SUBCOMMANDS)) {
      assert.match(overview, new RegExp(`^  ${name} `, "m"));
      const { code, stdout } = await world.pond([name, "--help"]);
      assert.equal(code, 0);
      assert.ok(stdout.startsWith(`Usage: pond ${name}`));
    }
    assert.match((await world.pond(["--version"])).stdout, /^pond \d+\.\d+\.\d+\n$/);
    for (
      const [args, cause] of [
        [["nope"], /no such command/],
        [["list", "--nope"], /--nope is not known/],
        [["list", "extra"], /Usage: pond list/],
        [["new", "--title"], /--title needs a value/],
        [["wait", "abc", "--status", ","], /--status is empty/],
        [["read", "abc", "--lines", "many"], /--lines needs a number/],
        [["read", "abc", "--lines", "-1"], /--lines needs a number that is not negative/],
        [["skill"], /COMMAND\.\.\. See/],
        [["daemon", "dance"], /status, stop or restart/],
      ]
    ) {
      const { code, stdout, stderr } = await world.pond(args);
      assert.deepEqual([code, stdout], [2, ""], args.join(" "));
      assert.match(stderr, cause);
    }
    assert.ok(!existsSync(world.pondHome));
  },
);

worldTest("each outcome has its exit code", plain, async (world) => {
  const id = (await world.pond(["new", "--title", "a\u200bb"])).stdout.trim();
  assert.equal(
    (await world.pond(["wait", id.toUpperCase(), "--status", "working, Idle"])).stdout,
    "idle\n",
  );
  assert.match(
    (await world.pond(["list"])).stdout,
    new RegExp(`^ID .*\n${id} +idle +pond/a-b +a<U\\+200B>b\n$`),
  );
  const exit = async (args, options) => (await world.failure(args, options)).exit;
  assert.equal(await exit(["read", "zzzz"]), 1);
  assert.equal(await exit(["wait", id, "--status", "happy"]), 2);
  assert.equal(await exit(["new", "--title", "a\x1b[31m"]), 2);
  assert.equal(await exit(["new", "-"], { input: "x".repeat(130_000) }), 2);
  assert.equal(await exit(["read", id], { elsewhere: true }), 3);
  assert.equal(await exit(["wait", id, "--status", "working", "--timeout", "0.1"]), 4);
  await world.json(["stop", id]);
  assert.equal((await world.json(["stop", id])).status, "stopped");
  assert.equal((await world.failure(["send", id, "hello"])).code, "not-running");
  await world.json(["archive", id]);
  assert.equal((await world.failure(["send", id, "hello"])).code, "archived");
  assert.equal((await world.failure(["read", id])).code, "archived");
});

worldTest(
  "with no display the command line works and says how to open the window",
  plain,
  async (world) => {
    world.env.SSH_CONNECTION = "remote";
    for (let round = 0; round < 2; round++) {
      const { code, stderr } = await world.pond([]);
      assert.equal(code, 1);
      assert.match(stderr, /no display.*Run `pond` on a desktop/);
      await world.json(["new"]);
    }
  },
);

worldTest(
  "pond pr previews the agent of the worktree that it runs in, and pushes nothing",
  plain,
  async (world) => {
    world.git(world.home, "clone", "--quiet", "--bare", world.repo, "remote.git");
    world.git(world.repo, "remote", "add", "origin", `${world.home}/remote.git`);
    const { worktree, branch } = await world.json(["new", "--title", "Add a thing"]);
    world.commit(worktree, { "thing.txt": "" }, "Add \x1b[31mthing");
    const { commits, ...preview } = await world.json(["pr"], { cwd: worktree });
    assert.deepEqual(preview, {
      ...preview,
      title: "Add [31mthing",
      branch,
      base: "main",
      remote: "origin",
    });
    assert.equal(commits.length, 1);
    assert.match((await world.pond(["pr"], { cwd: worktree })).stdout, /Add <U\+001B>\[31mthing/);
    assert.equal((await world.failure(["pr"])).code, "which-agent");
    assert.equal(
      world.git(`${world.home}/remote.git`, "branch", "--format=%(refname:short)"),
      "main",
    );
  },
);
