/** The tracked files that an archive leaves out, and other agents while that takes long. */
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { Git } from "../lib/core/git/git.ts";
import { FileThreads } from "../lib/features/archive/file_threads.ts";
import { Archive } from "../lib/features/archive/layout.ts";
import { refill, renewIndex } from "../lib/features/archive/refill.ts";
import { dropFiles, findDroppable } from "../lib/features/archive/slim.ts";
import { granted, leaveWork, ownedAgent, plain, snapshot } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

worldTest("files that are left out", plain, async (world, t) => {
  // More than one batch, both by number and by size.
  const small = Array.from({ length: 1010 }, (_, n) => [`many/${n % 3}/${n}`, `${n % 7}\n`]);
  world.commit(world.repo, {
    ...Object.fromEntries(small),
    ...{ large: "x".repeat(5_000_000), same: "ours\n", short: "ours\n", "z/linked": "ours\n" },
  });
  const files = world.repo;
  Deno.chmodSync(`${files}/large`, 0o777);
  const git = await Git.at(files, world.env);
  const archive = new Archive({ archive: world.folder }, { id: "a", worktree: files });
  Object.assign(archive, { files });
  Deno.mkdirSync(archive.folder);
  const head = world.git(files, "rev-parse", "HEAD");
  const rest = { record: "a", head, branch: null, wasMissing: false, uncommitted: [], ignored: [] };
  const restore = async () => refill(git, archive, await archive.read());
  const described = () => snapshot(world, files).files.filter(([path]) => !path.startsWith(".git"));
  const list = `${archive.folder}/dropped.jsonl`;
  let before;

  await t.step("never include one that changed after it was read", async () => {
    using threads = new FileThreads();
    const found = await findDroppable(git, { ignored: [], command: null, threads });
    assert.deepEqual([found.count, found.batches.length], [1015, 2]);
    const { mtime } = Deno.statSync(`${files}/same`);
    Deno.utimeSync(world.write(`${files}/same`, "mine\n"), mtime, mtime);
    Deno.truncateSync(`${files}/short`, 2);
    Deno.removeSync(`${files}/z/linked`);
    Deno.symlinkSync("nowhere", `${files}/z/linked`);
    before = described();
    const lines = found.batches.map(({ line }) => line);
    await archive.write({ ...rest, dropped: found.count, needsSetup: false }, lines);
    await dropFiles(archive, found, { threads });
    const left = described().map(([path]) => path).join(" ");
    assert.equal(left, "many many/0 many/1 many/2 same short z z/linked");
  });

  await t.step("are not written through a link", async () => {
    Deno.renameSync(`${files}/many/1`, `${world.folder}/outside`);
    Deno.symlinkSync(`${world.folder}/outside`, `${files}/many/1`);
    await assert.rejects(restore(), isDamaged);
    assert.deepEqual([...Deno.readDirSync(`${world.folder}/outside`)], []);
    Deno.removeSync(`${files}/many/1`);
    Deno.renameSync(`${world.folder}/outside`, `${files}/many/1`);
  });

  await t.step("need a list that is whole, and leads nowhere else", async () => {
    const whole = Deno.readTextFileSync(list);
    const damaged = [whole.replace("README.md", "../escaped"), "{\n", whole.replace(/.*\n/, "")];
    for (const text of damaged) {
      Deno.writeTextFileSync(list, text);
      await assert.rejects(restore(), isDamaged);
    }
    Deno.removeSync(list);
    await assert.rejects(restore(), isDamaged);
    assert.ok(!existsSync(`${files}/../escaped`));
    Deno.writeTextFileSync(list, whole);
  });

  await t.step("come back exactly, after a restore that was cut short", async () => {
    world.write(`${archive.spare}/0/file`, "half of a fi");
    await restore();
    assert.deepEqual(described(), before);
  });

  await t.step("no longer look changed to git, and the others still do", async () => {
    const suspects = () => world.git(files, "diff-files", "--name-only").split("\n");
    const entries = world.git(files, "ls-files", "--stage", "-v");
    world.git(files, "config", "core.ignoreStat", "true");
    await renewIndex(git, {});
    assert.deepEqual(suspects(), ["large", "same", "short", "z/linked"]);
    assert.equal(world.git(files, "ls-files", "--stage", "-v"), entries);
  });
});

function isDamaged({ failure }) {
  return failure.code === "archive-damaged";
}

worldTest("other agents go on while one is archived or restored", plain, async (world) => {
  const { owner, id, tree } = await ownedAgent(world);
  const other = await owner.call("agent.new", { repo: world.repo });
  async function othersGoOn(name) {
    await owner.call("agent.stop", { id: other.id });
    await owner.call("agent.resume", { id: other.id });
    await owner.call("agent.new", { repo: world.repo });
    world.write(`${other.worktree}/${name}`, "");
    await granted(owner, "ship.commit", { id: other.id, message: name });
  }

  // The archive is held where git waits for this lock.
  world.git(world.repo, "config", "core.filesRefLockTimeout", "-1");
  const lock = world.write(`${world.repo}/.git/refs/pond/archive/${id}.lock`, "");
  const archived = owner.call("agent.archive", { id });
  await owner.status(id, "stopped");
  await othersGoOn("first");
  assert.ok(existsSync(tree));
  Deno.removeSync(lock);
  await archived;

  // The restore is held where it reads this list.
  const list = `${world.pondHome}/archive/${id}/dropped.jsonl`;
  const bytes = Deno.readFileSync(list);
  Deno.removeSync(list);
  assert.ok(new Deno.Command("mkfifo", { args: [list] }).outputSync().success);
  const restored = owner.call("agent.restore", { id });
  {
    using pipe = await Deno.open(list, { write: true });
    await othersGoOn("second");
    await pipe.write(bytes);
  }
  await restored;
  assert.equal(Deno.readTextFileSync(`${tree}/README.md`), "Hello\n");
});

worldTest(
  "two archives of one branch that are restored together do not share it",
  plain,
  async (world) => {
    const { owner, id, agent: { branch } } = await ownedAgent(world);
    await owner.call("agent.archive", { id });
    const second = await owner.call("agent.new", { repo: world.repo, branch });
    await owner.call("agent.archive", { id: second.id });
    const both = await Promise.all(
      [id, second.id].map((id) => owner.call("agent.restore", { id })),
    );
    assert.deepEqual(both.map(({ branch }) => branch).sort(), [branch, `${branch}-restored`]);
  },
);

worldTest("files that go after the archive is made", plain, async (world, t) => {
  const many = Array.from({ length: 2500 }, (_, n) => [`many/${n}`, `${n % 7}\n`]);
  world.commit(world.repo, { ...Object.fromEntries(many), ".gitignore": ".env\n" });
  let { owner, id, tree } = await ownedAgent(world);
  leaveWork(world, tree);
  const archive = new Archive({ archive: `${world.pondHome}/archive` }, { id, worktree: tree });
  const act = (verb) => owner.call(`agent.${verb}`, { id });
  const left = () => readdirSync(`${archive.files}/many`).sort();
  const before = snapshot(world, tree);

  /** Kills the daemon, and makes sure that some files are left for the next one. */
  async function cutShort(meanwhile) {
    await act("archive");
    await world.killDaemon();
    for (const name of ["997", "998", "999"]) {
      world.write(`${archive.files}/many/${name}`, `${name % 7}\n`);
    }
    world.write(archive.slimming, "");
    meanwhile();
    owner = await world.owner();
    await act("disk");
  }

  await t.step("are gone when its size is given", async () => {
    await act("archive");
    await act("disk");
    assert.deepEqual([left(), existsSync(archive.slimming)], [[], false]);
    await act("restore");
    assert.deepEqual(snapshot(world, tree), before);
  });

  await t.step("are all there after a restore straight away", async () => {
    await act("archive");
    await act("restore");
    await act("disk");
    assert.deepEqual([snapshot(world, tree), archive.exists], [before, false]);
  });

  await t.step("are all there after a kill and a restore", async () => {
    await act("archive");
    await world.killDaemon();
    owner = await world.owner();
    await act("restore");
    assert.deepEqual(snapshot(world, tree), before);
  });

  await t.step("go at the next start, unless they have changed", async () => {
    await cutShort(() => {
      world.write(`${archive.files}/many/998`, "mine\n");
      Deno.chmodSync(`${archive.files}/many/999`, 0o700);
    });
    assert.deepEqual([left(), existsSync(archive.slimming)], [["998", "999"], false]);
    await act("restore");
    assert.equal(Deno.readTextFileSync(`${tree}/many/998`), "mine\n");
  });

  await t.step("stay if the repository no longer keeps their bytes", async () => {
    await cutShort(() => world.git(world.repo, "update-ref", "-d", archive.ref));
    assert.ok(left().includes("997"));
    await owner.until(() => /could not remove/.test(owner.agent(id).warnings));
    await act("restore");
  });

  await t.step("go from an archive folder that is a link", async () => {
    const folder = `${world.pondHome}/archive`;
    Deno.renameSync(folder, `${world.folder}/linked`);
    Deno.symlinkSync(`${world.folder}/linked`, folder);
    await act("archive");
    await act("disk");
    assert.deepEqual(left(), []);
    await act("restore");
  });

  await t.step("do not outlast a delete straight away", async () => {
    await act("archive");
    await granted(owner, "agent.delete", { id });
    assert.deepEqual([archive.exists, existsSync(tree)], [false, false]);
  });
});
