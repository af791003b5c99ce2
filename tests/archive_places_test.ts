/** Pond's folder with parts on other disks, and with its records lost. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { granted, leaveWork, linkElsewhere, ownedAgent, plain, snapshot } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

worldTest("every folder of Pond's may be a link to another disk", plain, async (world) => {
  const names = ["worktrees", "skills", "skill-work", "agents", "sessions", "scratch"];
  const { disk, under } = linkElsewhere(world, ...names);
  const worktrees = `${disk}/worktrees`;
  await world.startOwnedDaemon({ under });
  world.commit(world.repo, { ".gitignore": ".env\n", ".worktreeinclude": ".env\n" });
  world.write(`${world.repo}/.env`, "SECRET=1\n");
  const { owner, id, tree } = await ownedAgent(world);
  assert.equal(tree, `${worktrees}/app/task`);
  assert.equal(Deno.readTextFileSync(`${tree}/.env`), "SECRET=1\n");
  leaveWork(world, tree);
  const before = snapshot(world, tree);

  await owner.call("agent.archive", { id });
  assert.deepEqual([...Deno.readDirSync(`${worktrees}/app`)], []);
  await owner.call("agent.restore", { id });
  assert.deepEqual(snapshot(world, tree), before);
  assert.deepEqual([...Deno.readDirSync(`${world.pondHome}/archive`)], []);

  await world.json(["skill", "add", world.write("notes/SKILL.md", "Take notes.\n")]);
  const run = (cwd, script) =>
    world.pond(["skill", "run", "notes", "--", "sh", "-c", script], { cwd });
  const ran = await run(tree, 'cd "$POND_SKILL_WORKSPACE" && cp "$OLDPWD/staged.txt" . && cat *');
  assert.equal(ran.stdout, "staged, then edited\n", ran.stderr);
  assert.match((await run(worktrees, "ls")).stderr, /cannot use this folder/);

  Deno.renameSync(worktrees, `${worktrees}.away`);
  for (const verb of ["archive", "delete"]) {
    await assert.rejects(owner.call(`agent.${verb}`, { id }), { code: "folder-away" });
  }
  assert.equal((await world.failure(["resume", id])).code, "folder-away");
  assert.equal((await world.failure(["new"])).code, "folder-away");
  Deno.renameSync(`${worktrees}.away`, worktrees);
  await granted(owner, "agent.delete", { id });
  assert.deepEqual([...Deno.readDirSync(worktrees)], []);
  assert.equal(world.git(world.repo, "branch", "--list", "pond/*"), "");
});

worldTest(
  "worktrees can be moved elsewhere, and a link deletes no checkout",
  plain,
  async (world) => {
    const { id } = await world.json(["new", "--title", "Task"]);
    await world.killDaemon();
    Deno.renameSync(`${world.pondHome}/worktrees`, `${world.home}/moved`);
    Deno.symlinkSync(`${world.home}/moved`, `${world.pondHome}/worktrees`);
    assert.equal((await world.json(["resume", id])).worktree, `${world.home}/moved/app/task`);
    await world.json(["archive", id]);
    await world.json(["restore", id]);

    await world.killDaemon();
    const precious = world.makeRepo("moved/app/precious");
    const database = new DatabaseSync(`${world.pondHome}/state.db`);
    database.exec("UPDATE agents SET folder = 'app/precious'");
    database.close();
    await assert.rejects(granted(await world.owner(), "agent.delete", { id }), {
      code: "foreign-worktree",
    });
    assert.ok(existsSync(`${precious}/README.md`));
  },
);

worldTest("what state.db has forgotten is listed again", plain, async (world, t) => {
  world.commit(world.repo, { ".gitignore": ".env\n" });
  const make = (title) => world.json(["new", "--title", title]);
  const [away, here, gone] = [await make("Put Away"), await make("Here"), await make("Gone")];
  const before = [away, here].map(({ worktree }) => {
    leaveWork(world, worktree);
    return snapshot(world, worktree);
  });
  Deno.removeSync(gone.worktree, { recursive: true });
  await world.json(["archive", gone.id]);
  await world.json(["archive", away.id]);

  async function forget(...more) {
    await world.json(["daemon", "stop"]);
    for (const name of ["state.db", "state.db-wal", "state.db-shm", ...more]) {
      await Deno.remove(`${world.pondHome}/${name}`, { recursive: true }).catch(() => {});
    }
  }
  const listed = async (...keys) =>
    (await world.json(["list"])).map((agent) => keys.map((key) => agent[key]).join(" ")).sort();

  await t.step("with its id and title", async () => {
    await forget();
    assert.deepEqual(await listed("title", "id", "status"), [
      `Gone ${gone.id} archived`,
      `Here ${here.id} stopped`,
      `Put Away ${away.id} archived`,
    ]);
  });

  await t.step("by its files alone, which is all that the first release left", async () => {
    await forget("agents");
    const owner = await world.owner();
    const { notices } = await owner.call("state.watch");
    assert.match(notices.find(({ id }) => id === "strays").text, /no record of 3 .*Worktrees\.$/);
    assert.deepEqual(await listed("branch", "base", "status"), [
      "pond/gone main archived",
      "pond/here main stopped",
      "pond/put-away main archived",
    ]);
    await world.json(["restore", away.id]);
    await world.json(["restore", gone.id]);
    for (const { id } of await world.json(["list"])) await world.json(["resume", id]);
    assert.deepEqual([away, here].map(({ worktree }) => snapshot(world, worktree)), before);
    await granted(owner, "agent.delete", { id: gone.id });
  });

  await t.step("once, and never after it was deleted", async () => {
    await world.killDaemon();
    assert.deepEqual(await listed("branch"), ["pond/here", "pond/put-away"]);
    assert.equal([...Deno.readDirSync(`${world.pondHome}/agents`)].length, 2);
  });
});
