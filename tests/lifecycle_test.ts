/** The real Claude Code, from start to stop and back. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { ended, eventually, isAlive } from "./support/waiting.ts";
import { worldTest } from "./support/world.ts";

const WRITE = { WRITE: [{ tool: "Bash", input: { command: "echo made > made.txt" } }] };

worldTest(
  "an agent asks, is approved, writes in its worktree and rests",
  { script: WRITE },
  async (world) => {
    const owner = await world.owner();
    const agent = await world.json(["new", "--title", "Make a file", "WRITE it"]);
    assert.equal(agent.branch, "pond/make-a-file");
    assert.ok(agent.worktree.startsWith(`${world.pondHome}/`) && isAlive(agent.pid));

    assert.equal((await world.status(agent.id, "needs-you")).reason, "It asks for permission.");
    await eventually(async () => /proceed/.test(await world.screen(agent.id)));
    assert.match(await world.screen(agent.id), /echo made > made\.txt/);
    assert.ok(!existsSync(`${agent.worktree}/made.txt`));

    await owner.type(await owner.terminal(agent.id), "\r");
    await world.status(agent.id.slice(0, 4), "idle");
    assert.equal(Deno.readTextFileSync(`${agent.worktree}/made.txt`), "made\n");
    assert.equal(world.git(world.repo, "status", "--porcelain"), "");
    assert.equal(world.git(agent.worktree, "status", "--porcelain"), "?? made.txt");
  },
);

worldTest("a killed daemon leaves a stopped agent that resumes its conversation", async (world) => {
  const { id, pid } = await world.json(["new", "remember the first thing"]);
  await world.status(id, "idle");
  await eventually(() =>
    [...world.files(`${world.home}/.claude/projects`).values()].join().includes("Done.")
  );
  assert.notEqual(world.files(`${world.pondHome}/sessions`).size, 0);

  await world.killDaemon();
  const [after] = await world.json(["list"]);
  assert.deepEqual([after.id, after.status, after.pid], [id, "stopped", null]);
  await ended(pid);
  assert.ok(!existsSync(`${world.pondHome}/sessions`));

  await world.json(["resume", id]);
  await world.status(id, "idle");
  await world.json(["send", id, "and the second"]);
  await world.status(id, "idle");
  assert.deepEqual(world.api.prompts().map((text) => text.trim()), [
    "remember the first thing",
    "and the second",
  ]);
});
