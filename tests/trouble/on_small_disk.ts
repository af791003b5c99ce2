/** Run by disk_test.ts, in a mount namespace of its own. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statfsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { checkFolder } from "../../lib/apps/doctor/checks/daemon.ts";
import { homeAt } from "../../lib/os/home.ts";
import { startKeyring } from "../support/keyring.ts";
import { ended, isAlive } from "../support/waiting.ts";
import { granted, plain } from "../support/work.ts";
import { worldTest } from "../support/world.ts";

const MEGABYTES = 8;

/** Puts the Pond folder and a repository on a small disk. */
function smallDisk(world) {
  const path = `${world.home}/disk`;
  Deno.mkdirSync(path);
  execFileSync("mount", ["-t", "tmpfs", "-o", `size=${MEGABYTES}m,nr_inodes=2000`, "small", path]);
  world.onClose(() => execFileSync("umount", ["--lazy", path]));
  const { blocks, bsize } = statfsSync(path);
  assert.equal(blocks * bsize, MEGABYTES << 20, "it is never the computer's own disk that fills");
  world.pondHome = world.env.POND_HOME = `${path}/pond`;
  world.repo = world.makeRepo("disk/app");
  const filler = `${path}/filler`;
  const untilFull = (write) => {
    Deno.mkdirSync(filler, { recursive: true });
    assert.throws(write, { code: "ENOSPC" });
  };
  return {
    fill: () =>
      untilFull(() =>
        Deno.writeFileSync(`${filler}/${crypto.randomUUID()}`, new Uint8Array(MEGABYTES << 20))
      ),
    useUpInodes: () =>
      untilFull(() => {
        for (;;) Deno.mkdirSync(`${filler}/${crypto.randomUUID()}`);
      }),
    free: () => Deno.removeSync(filler, { recursive: true }),
    mount: (how) => execFileSync("mount", ["-o", `remount,bind,${how}`, path]),
  };
}

worldTest("on a full disk", plain, async (world, t) => {
  const disk = smallDisk(world);
  const { repo } = world;
  await startKeyring(world);
  const owner = await world.owner();
  await owner.call("settings.assistiveGrants", { enabled: true });
  const start = (title) => owner.call("agent.new", { repo, title });
  const [running, stopped, archived] = [await start("a"), await start("b"), await start("c")];
  const { id, worktree } = running;
  await owner.call("agent.stop", { id: stopped.id });
  await owner.call("agent.archive", { id: archived.id });
  world.commit(worktree, { "done.txt": "done\n" });
  world.commit(repo, { "newer.txt": "newer\n" });
  world.write(`${stopped.worktree}/README.md`, "edited\n");
  const other = world.makeRepo("other");
  world.write("skill/SKILL.md", "---\nname: tidy\ndescription: Tidies.\n---\nTidy up.\n");
  const skill = `${world.home}/skill`;
  await owner.status(id, "idle");
  const asks = (command, args) => granted(owner, command, args);
  const calls = (command, args) => owner.call(command, args);
  const runs = async (...args) => Promise.reject(await world.failure(args));
  const kept = async () => [
    (await world.json(["list"])).map(({ title, status }) => [title, status]),
    [repo, other].map((folder) => world.git(folder, "branch", "--list")),
  ];
  const before = await kept();

  const operations = [
    [calls, "agent.new", { repo }],
    [calls, "agent.new", { repo: other }],
    [calls, "agent.rename", { id, title: "Renamed" }],
    [calls, "agent.resume", { id: stopped.id }],
    [calls, "agent.archive", { id: stopped.id }],
    [calls, "agent.restore", { id: archived.id }],
    [calls, "agent.diff", { id: stopped.id }],
    [calls, "project.add", { repo: other }],
    [calls, "settings.permissionMode", { repo, mode: "accept-edits" }],
    [calls, "settings.assistiveGrants", { enabled: false }],
    [calls, "preferences.set", { theme: "dark" }],
    [calls, "review.viewed", { id, path: "done.txt", hash: "0".repeat(32) }],
    [calls, "skill.add", { source: skill }],
    [asks, "ship.commit", { id: stopped.id, message: "Edit" }],
    [asks, "ship.update", { id }],
    [asks, "ship.merge", { id }],
    [runs, "new", "Hello"],
    [runs, "resume", stopped.id],
    [runs, "restore", archived.id],
    [runs, "diff", stopped.id],
    [runs, "skill", "add", skill],
  ];
  await t.step("each operation names the cause, and changes nothing", async () => {
    const wrong = [];
    for (const [how, ...what] of operations) {
      disk.fill();
      const { code, message } = await how(...what).then(() => ({ code: "done" }), (error) => error);
      if (code !== "disk-full") wrong.push(`${what[0]}: ${code}: ${message}`);
    }
    assert.deepEqual(wrong, []);
    assert.deepEqual(await kept(), before);
  });

  await t.step("a tightening holds though it is not saved, and a grant does not", async () => {
    const { assistiveGrants, projects, notices } = await owner.call("state.watch");
    assert.deepEqual([assistiveGrants, projects[0].permissionMode], [false, "manual"]);
    assert.match(notices.find(({ id }) => id === "settings-unsaved").text, /disk is full/);
  });

  await t.step("the doctor sees it", () => {
    disk.fill();
    const { status, fix } = checkFolder(() => homeAt(world.pondHome));
    assert.deepEqual([status, /disk is full/.test(fix)], ["fail", true]);
  });

  await t.step("an agent still stops, and that is saved once there is room", async () => {
    await owner.call("view.set", { selected: id });
    await owner.call("agent.stop", { id });
    assert.ok(!isAlive(running.pid));
    const bar = () => owner.state.notices.find(({ id }) => id === "unsaved");
    assert.match((await owner.until(bar)).text, /disk is full/);
    disk.free();
    await owner.until(() => owner.state.notices.length === 0);
    using database = new DatabaseSync(`${world.pondHome}/state.db`);
    assert.equal(database.prepare("SELECT * FROM agents WHERE id = ?").get(id).ending, "stopped");
  });

  await t.step("with room again, what failed works", async () => {
    await owner.call("agent.restore", { id: archived.id });
    await owner.call("agent.resume", { id: stopped.id });
    assert.equal(Deno.readTextFileSync(`${stopped.worktree}/README.md`), "edited\n");
    await asks("ship.merge", { id });
  });

  await t.step("an archive that fails says that it stopped the agent", async () => {
    disk.fill();
    await assert.rejects(owner.call("agent.archive", { id: stopped.id }), {
      code: "disk-full",
      message: /^Pond stopped the agent/,
    });
    disk.free();
  });

  await t.step("deleting an agent makes room", async () => {
    world.write(`${archived.worktree}/large`, new Uint8Array(1 << 20));
    disk.fill();
    await asks("agent.delete", { id: archived.id });
    await owner.call("agent.rename", { id, title: "Renamed" });
  });

  await t.step("a start names the cause, and blames no file", async () => {
    await world.killDaemon();
    disk.free();
    await world.json(["list"]);
    const { pid } = await world.json(["daemon", "status"]);
    await world.json(["daemon", "stop"]);
    await ended(pid);
    for (const name of ["wal", "shm"]) Deno.removeSync(`${world.pondHome}/state.db-${name}`);
    for (const useUp of [disk.fill, disk.useUpInodes]) {
      useUp();
      assert.equal((await world.failure(["list"])).code, "disk-full");
      disk.free();
    }
    disk.mount("ro");
    assert.equal((await world.failure(["list"])).code, "disk-read-only");
    assert.equal((await world.failure(["skill", "add", skill])).code, "disk-read-only");
    disk.mount("rw");
    assert.deepEqual((await world.json(["list"])).map(({ title }) => title), ["Renamed", "b"]);
  });
});
