/** The system's limits, and Pond's own files damaged or removed. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { checkDaemon, visitDaemon } from "../../lib/apps/doctor/checks/daemon.ts";
import { homeAt } from "../../lib/os/home.ts";
import { ended, eventually, isAlive } from "../support/waiting.ts";
import { ownedAgent, plain } from "../support/work.ts";
import { worldTest } from "../support/world.ts";

const LIMITS = { ...plain, linuxOnly: "it uses prlimit" };
const NOBODY = 65534;
const PAGE_BYTES = 4096;

async function doctorSays(world) {
  const visit = await visitDaemon({
    home: homeAt(world.pondHome),
    root: world.install,
    env: world.env,
  });
  visit.client?.close();
  const { status, fix } = checkDaemon(visit);
  return `${status}: ${fix}`;
}

/** Root is bound by neither a file's mode nor a limit on processes. */
function leaveRoot(world) {
  if (Deno.uid() !== 0) return;
  cpSync(world.install, world.install = `${world.folder}/install`, { recursive: true });
  execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, world.folder]);
  world.user = { uid: NOBODY, gid: NOBODY };
}

function limit(world, pid, option) {
  execFileSync("prlimit", [`--pid=${pid}`, option], world.user);
}

worldTest("with few descriptors, starts are refused and stops work", LIMITS, async (world) => {
  const { owner, id, agent } = await ownedAgent(world);
  const { pid } = await owner.call("daemon.status");
  const open = () => [...Deno.readDirSync(`/proc/${pid}/fd`)].length;
  const most = open() + 60;
  for (const spare of [0, 3]) {
    limit(world, pid, `--nofile=${open() + spare}:`);
    await assert.rejects(owner.call("agent.new", { repo: world.repo }), { code: "no-descriptors" });
  }
  limit(world, pid, `--nofile=${most}:`);
  let refused;
  while (!refused) {
    refused = (await owner.request("shell.open", { id })).error ??
      (await owner.request("agent.new", { repo: world.repo })).error;
  }
  assert.match(refused.message, /open files/);
  // A git that was running in the background may have closed some since.
  limit(world, pid, `--nofile=${most - 15}:`);
  assert.equal((await world.failure(["new"])).code, "no-descriptors");
  assert.match(await doctorSays(world), /^fail: .*open files/);
  await owner.call("agent.stop", { id });
  assert.ok(!isAlive(agent.pid));
});

worldTest("no more processes, and a read-only state.db, are named", LIMITS, async (world) => {
  leaveRoot(world);
  const { id, pid: agent } = await world.json(["new"]);
  const { pid } = await world.json(["daemon", "status"]);
  limit(world, pid, "--nproc=1:");
  assert.equal((await world.failure(["new"])).code, "no-processes");
  assert.equal((await world.failure(["diff", id])).code, "no-processes");
  await world.json(["stop", id]);
  assert.ok(!isAlive(agent));
  await world.json(["daemon", "stop"]);

  const database = `${world.pondHome}/state.db`;
  Deno.chmodSync(database, 0o400);
  const { code, message } = await world.failure(["archive", id]);
  assert.equal(code, "data-read-only");
  execFileSync("sh", ["-c", message.match(/`(chmod.*?)`/)[1]], { cwd: world.pondHome });
  assert.equal((await world.json(["list"]))[0].status, "stopped");
});

worldTest("a zeroed page of state.db is named, wherever it is", plain, async (world) => {
  const { owner, id, tree } = await ownedAgent(world);
  const { pid } = await owner.call("daemon.status");
  await world.json(["daemon", "stop"]);
  await ended(pid);
  const path = `${world.pondHome}/state.db`;
  const whole = Deno.readFileSync(path);
  const zeroed = (page) => whole.slice().fill(0, page * PAGE_BYTES, (page + 1) * PAGE_BYTES);
  for (const page of [0, 3, whole.length / PAGE_BYTES - 1]) {
    Deno.writeFileSync(path, zeroed(page));
    assert.equal((await world.failure(["list"])).code, "data-unreadable");
    assert.deepEqual(Deno.readFileSync(path), zeroed(page));
  }
  Deno.writeFileSync(path, whole);
  assert.equal((await world.json(["list"]))[0].id, id);
  assert.match(await doctorSays(world), /^ok/);
  Deno.writeFileSync(path, zeroed(whole.length / PAGE_BYTES - 1));
  assert.match(await doctorSays(world), /^fail: state.db .* is damaged/);

  await world.json(["daemon", "stop"]);
  Deno.renameSync(path, `${world.home}/damaged.db`);
  await eventually(async () => (await world.json(["list"]))[0]?.worktree === tree);
});

worldTest("what is removed under the daemon is made again, or it exits", plain, async (world) => {
  const remove = (name) => Deno.removeSync(`${world.pondHome}/${name}`, { recursive: true });
  const { id, pid: agent } = await world.json(["new"]);
  const { pid } = await world.json(["daemon", "status"]);
  for (const name of ["ptyd.sock", "ptyd.lock", "scratch", ".ptyd.spare", "ptyd.sock"]) {
    remove(name);
    assert.equal((await world.json(["daemon", "status"])).pid, pid, name);
    await eventually(() => existsSync(`${world.pondHome}/${name}`));
  }
  await world.json(["diff", id]);
  assert.ok(isAlive(agent));

  remove("");
  const next = await world.json(["new"]);
  await Promise.all([ended(pid), ended(agent)]);
  const second = await world.json(["daemon", "status"]);
  assert.equal(second.agents, 1, "the old daemon left the new one's socket alone");

  Deno.renameSync(`${world.pondHome}/state.db`, `${world.home}/moved.db`);
  await Promise.all([ended(second.pid), ended(next.pid)]);
  Deno.renameSync(`${world.home}/moved.db`, `${world.pondHome}/state.db`);
  assert.deepEqual((await world.json(["list"])).map(({ id }) => id), [next.id]);
});

worldTest("a look at the database leaves the daemon its locks", {
  linuxOnly: "it reads /proc/locks",
}, async (world) => {
  await world.json(["list"]);
  const files = ["state.db", "state.db-shm"].map((name) => `${world.pondHome}/${name}`);
  for (const file of files) Deno.chmodSync(file, Deno.statSync(file).mode);
  // Its repair shows that the daemon has had the earlier events.
  Deno.removeSync(`${world.pondHome}/scratch`, { recursive: true });
  await eventually(() => existsSync(`${world.pondHome}/scratch`));
  for (const file of files) {
    const lock = RegExp(`POSIX .*:${Deno.statSync(file).ino} `);
    await eventually(() => lock.test(Deno.readTextFileSync("/proc/locks")), `a lock on ${file}`);
  }
});
