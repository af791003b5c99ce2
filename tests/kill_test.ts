/** The daemon is killed after each step of making, archiving and restoring an agent. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { eventually } from "./support/waiting.ts";
import { leaveWork, linkElsewhere, plain, snapshot } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

/** Calls `recover` in a new daemon after a kill at each step of `act`. Returns how many it had. */
async function killAtEachStep(world, { act, recover, under }) {
  for (let steps = 1;; steps++) {
    // The daemon may read it at any moment, so it appears whole.
    Deno.renameSync(world.write("steps-left.new", String(steps)), `${world.home}/steps-left`);
    const shell = world.shell();
    const reply = await act(shell).catch(() => null);
    if (!reply) await world.startOwnedDaemon({ main: "dying_daemon.ts", under });
    assert.equal(reply?.error, undefined);
    await recover(world.shell());
    if (reply) return steps;
  }
}

async function prepare(world, under) {
  world.commit(world.repo, { ".gitignore": ".env\n", ".worktreeinclude": ".env\n" });
  world.write(`${world.repo}/.env`, "SECRET=1\n");
  await world.startOwnedDaemon({ main: "dying_daemon.ts", under });
}

worldTest(
  "a kill while an agent is made leaves none, or one that resumes",
  plain,
  async (world) => {
    await prepare(world);
    const seen = new Set();
    const steps = await killAtEachStep(world, {
      act: (shell) => shell.request("agent.new", { repo: world.repo, prompt: "Keep this" }),
      async recover(shell) {
        const { id, worktree } = (await shell.call("agent.list")).find(({ id }) => !seen.has(id)) ??
          await shell.call("agent.new", { repo: world.repo });
        seen.add(id);
        await shell.call("agent.resume", { id });
        assert.equal(world.git(worktree, "status", "--porcelain"), "");
        assert.equal(Deno.readTextFileSync(`${worktree}/.env`), "SECRET=1\n");
        await shell.call("agent.stop", { id });
      },
    });
    assert.ok(steps > 5, `only ${steps} steps`);
    assert.equal(world.git(world.repo, "worktree", "list").split("\n").length, seen.size + 1);
  },
);

for (const command of ["agent.archive", "agent.restore"]) {
  worldTest(`a kill during ${command} loses nothing, and a retry works`, plain, async (world) => {
    // A move between file systems has the most steps.
    const { under } = linkElsewhere(world, "archive");
    await prepare(world, under);
    const { id, worktree } = await world.json(["new"]);
    leaveWork(world, worktree);
    const before = snapshot(world, worktree);
    let round = 0;
    // Resuming gives this shell the right to archive the agent again.
    async function ready(shell) {
      await shell.call("agent.resume", { id });
      assert.deepEqual(snapshot(world, worktree), before);
      if (command === "agent.restore") await shell.call("agent.archive", { id });
    }
    await ready(world.shell());
    const steps = await killAtEachStep(world, {
      under,
      act: (shell) => shell.request(command, { id }),
      async recover(shell) {
        if (command === "agent.archive" && round++ % 2 === 0) {
          const owner = await world.owner();
          assert.equal((await owner.call(command, { id })).status, "archived");
          assert.ok(!existsSync(worktree));
        }
        await shell.call("agent.restore", { id });
        await ready(shell);
      },
    });
    assert.ok(steps > 8, `only ${steps} steps`);
  });
}

worldTest(
  "a checkout that is cut short in the middle is finished by resume",
  plain,
  async (world) => {
    world.commit(world.repo, {
      ".gitattributes": "m.txt filter=slow\n",
      "m.txt": "m\n",
      "z.txt": "z\n",
    });
    const reached = `${world.folder}/reached`;
    const filter = `test -e ${reached} || { touch ${reached}; sleep 600; }; cat`;
    world.git(world.repo, "config", "--global", "filter.slow.smudge", filter);
    const made = world.pond(["new"]);
    await eventually(() => existsSync(reached));
    await world.killDaemon();
    await made;
    const [{ id, worktree }] = await world.json(["list"]);
    assert.equal((await world.failure(["diff", id])).code, "no-worktree");
    await world.json(["resume", id]);
    assert.deepEqual([
      world.git(worktree, "status", "--porcelain"),
      existsSync(`${worktree}/z.txt`),
    ], ["", true]);
  },
);

worldTest("resume brings back what git held of a folder that was removed", plain, async (world) => {
  const { id, worktree } = await world.json(["new"]);
  world.git(worktree, "switch", "--quiet", "--detach");
  const commit = world.commit(worktree, { "a.txt": "a\n" });
  world.write(`${worktree}/staged.txt`, "staged\n");
  world.git(worktree, "add", "staged.txt");
  await world.json(["stop", id]);
  Deno.removeSync(worktree, { recursive: true });
  await world.json(["resume", id]);
  assert.deepEqual([
    world.git(worktree, "rev-parse", "HEAD"),
    world.git(worktree, "status", "--porcelain"),
  ], [commit, "A  staged.txt"]);
});
