/** Setups that reuse the packages of an earlier one, with the real npm. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { Git } from "../lib/core/git/git.ts";
import { markUnchanged } from "../lib/features/archive/unchanged.ts";
import { placesOf } from "../lib/features/dependencies/api.ts";
import { claim, keep, makeReady } from "../lib/features/dependencies/copies.ts";
import { dependenciesFeature } from "../lib/features/dependencies/daemon.ts";
import { planInstall } from "../lib/features/dependencies/npm_plan.ts";
import { askSettings } from "../lib/features/dependencies/npm_settings.ts";
import { homeAt } from "../lib/os/home.ts";
import { findProgram } from "../lib/os/process/find_program.ts";
import { restoreTree, saveTree } from "../lib/os/process/saved_tree.ts";
import { npmProject } from "./support/npm_project.ts";
import { eventually } from "./support/waiting.ts";
import { plain } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

const PATH = `${dirname(findProgram("npm", Deno.env.toObject()))}:/usr/bin:/bin`;
const withNpm = { ...plain, env: { PATH } };
const read = Deno.readTextFileSync;

/** Every name, mode, link and text in a folder, with `root` written as a dot. */
function listing(root, folder = "") {
  return readdirSync(root + folder).sort().flatMap((name) => {
    const [path, file] = [`${folder}/${name}`, `${root}${folder}/${name}`];
    const { isFile, isDirectory, mode } = Deno.lstatSync(file);
    if (path === "/.git") return [];
    if (isDirectory) return [[path, mode], ...listing(root, path)];
    return [[path, mode, (isFile ? read(file) : Deno.readLinkSync(file)).replaceAll(root, ".")]];
  });
}

worldTest("a later setup reuses packages, and ends as npm alone does", withNpm, async (world) => {
  const tool = { "tool.js": "#!/bin/sh\necho plain\n" };
  const { files } = npmProject(world, {
    plain: { files: tool, bin: { plain: "tool.js" } },
    built: { files: tool, bin: { built: "tool.js" }, scripts: { install: "pwd >>../where" } },
  }, { prepare: "plain >>prepared; echo '# patched' >>node_modules/plain/tool.js" });
  const allowed = { ...JSON.parse(files["package.json"]), allowScripts: { built: true } };
  world.commit(world.repo, { ...files, "package.json": JSON.stringify(allowed) });
  // Like npm 10 in a workspace, this one runs scripts even when it is told to ignore them.
  const careless = `exec env PATH='${PATH}' npm "\${@/#--ignore-scripts/--no-fund}"`;
  world.write("tools/npm", `#!/bin/bash\n${careless}\n`, 0o755);
  const owner = await world.owner();
  await owner.call("project.add", { repo: world.repo });
  const command = "pwd >.env && sh -c 'npm ci'";
  await owner.call("settings.command", { repo: world.repo, kind: "setup", command });
  const started = async () => {
    const { id } = await owner.call("agent.new", { repo: world.repo, title: "Task" });
    const agent = await owner.status(id, "idle");
    const feed = await owner.call("feed.list", { agent: id });
    return { ...agent, feed: JSON.stringify(feed) };
  };
  const alone = `${world.folder}/alone`;
  world.git(world.repo, "worktree", "add", "--quiet", "--detach", alone);
  const options = { args: ["-c", command], cwd: alone, env: world.env, clearEnv: true };
  const [{ success }, first] = await Promise.all([
    new Deno.Command("/bin/bash", options).output(),
    started(),
  ]);
  assert.ok(success);
  assert.equal(read(`${alone}/node_modules/where`), `${alone}/node_modules/built\n`);
  assert.match(first.feed, /kept a copy/);
  assert.deepEqual(listing(first.worktree), listing(alone));

  world.write(`${first.worktree}/node_modules/plain/tool.js`, "the first agent's");
  const second = await started();
  assert.match(second.feed, /Setup reused/);
  await owner.sees(second.terminals.find(({ kind }) => kind === "setup").id, /Pond: Reused/);
  assert.deepEqual(listing(second.worktree), listing(alone));
  assert.deepEqual(second.warnings, []);

  // What setup made was listed beside the running agent, and an archive still leaves it out.
  await owner.call("agent.archive", { id: second.id });
  const archived = `${world.pondHome}/archive/${second.id}/files`;
  assert.ok(existsSync(`${archived}/.env`) && !existsSync(`${archived}/node_modules`));

  // `npm ci` refuses a lock file that is behind, which `npm install` takes.
  const behind = { dependencies: { part: "file:part" } };
  world.commit(world.repo, { "package.json": JSON.stringify(behind), "part/package.json": "{}" });
  await owner.call("settings.command", { repo: world.repo, kind: "setup", command: "npm install" });
  const setup = (await started()).terminals.find(({ kind }) => kind === "setup");
  const { input: said } = await owner.sees(setup.id, /npm runs as you wrote it/);
  assert.doesNotMatch(said, /EUSAGE|npm ci/);
});

worldTest("no changed copy leaves the store", async (world) => {
  const [source, store] = [`${world.home}/source`, `${world.home}/store`];
  world.write(`${source}/a/index.js`, "good");
  world.write(`${source}/large`, "x".repeat(300_000));
  Deno.symlinkSync("a/index.js", `${source}/link`);
  Deno.mkdirSync(store);
  const offer = { id: crypto.randomUUID(), store, sets: [], room: 1e6 };
  const about = { key: "0".repeat(64), isWhole: true };
  assert.equal(await keep({ ...offer, room: 1 }, source, about), null);

  const changes = {
    "the same size and time": (folder) => {
      const { mtime } = Deno.statSync(`${folder}/a/index.js`);
      Deno.writeTextFileSync(`${folder}/a/index.js`, "evil");
      Deno.utimeSync(`${folder}/a/index.js`, mtime, mtime);
    },
    "a new file": (folder) => world.write(`${folder}/.cache/new`, ""),
    "a missing file": (folder) => Deno.removeSync(`${folder}/a/index.js`),
    "a mode": (folder) => Deno.chmodSync(`${folder}/a/index.js`, 0o777),
    "a link": (folder) => {
      Deno.removeSync(`${folder}/link`);
      Deno.symlinkSync("a/other.js", `${folder}/link`);
    },
    "a link to a true copy": (folder) => {
      Deno.renameSync(folder, `${folder}-moved`);
      Deno.symlinkSync(`${folder.split("/").at(-1)}-moved`, folder);
    },
  };
  await Promise.all(
    Object.entries(changes).map(async ([name, change]) => {
      const set = await keep(offer, source, about);
      set.stamps = await makeReady(offer, set);
      assert.match(set.stamps, /[^0]/);
      const { kept, ready } = placesOf(store, set.name);
      change(ready);
      const copy = await claim(offer, set);
      assert.deepEqual(listing(copy), listing(source), name);
      assert.equal(Deno.statSync(`${copy}/a/index.js`).nlink, 1);

      // It is saved as an archive, or as a folder where the disk has clones.
      const changed = `${store}/${name}`;
      assert.ok(await restoreTree(kept, changed));
      change(changed);
      Deno.removeSync(kept, { recursive: true });
      if (!Deno.lstatSync(changed).isSymlink) {
        assert.ok(await saveTree(changed, kept, () => true));
        assert.equal(await claim(offer, set), null, name);
        Deno.removeSync(kept, { recursive: true });
      }
      Deno.renameSync(changed, kept);
      assert.equal(await makeReady(offer, set), null, name);
      assert.equal(await claim(offer, set), null, name);
    }),
  );

  const set = await keep(offer, source, about);
  const { kept } = placesOf(store, set.name);
  Deno.removeSync(kept, { recursive: true });
  const outside = world.write(`${store}/outside`, "planted");
  execFileSync("tar", ["-cPf", kept, outside, "../store/outside"], { cwd: source });
  world.write(outside, "the user's");
  assert.deepEqual([await claim(offer, set), read(outside)], [null, "the user's"]);
});

worldTest("whatever decides what npm unpacks is in the key", withNpm, async (world) => {
  const { files } = npmProject(world, { plain: {} });
  const lock = (changed) => {
    const whole = JSON.parse(files["package-lock.json"]);
    Object.assign(whole.packages["node_modules/plain"], changed);
    return { "package-lock.json": JSON.stringify(whole) };
  };
  const manifest = (more) => ({
    "package.json": JSON.stringify({ ...JSON.parse(files["package.json"]), ...more }),
  });
  const plan = async (changed, { options = [], env } = {}) => {
    const folder = Deno.makeTempDirSync({ dir: world.folder });
    for (const [path, text] of Object.entries({ ...files, ...changed })) {
      world.write(`${folder}/${path}`, text);
    }
    const planned = await planInstall(folder, options);
    if (typeof planned === "string") return planned;
    const settings = await askSettings(folder, options, { ...world.env, ...env });
    return settings && { key: planned.keyStart + settings.keyEnd };
  };
  const local = lock({ resolved: "file:plain.tgz" });
  const workspaces = manifest({ workspaces: ["parts/*"] });
  const node = world.write(
    "other/node",
    `#!/bin/sh\n[ "$1" != -p ] || echo other\nPATH='${PATH}' exec node "$@"\n`,
    0o755,
  );
  const [same, ...plans] = await Promise.all([
    plan({ "README.md": "Another" }),
    plan({}),
    plan({ ...local, "plain.tgz": "one" }),
    plan({ ...local, "plain.tgz": "two" }),
    plan(workspaces),
    plan({ ...workspaces, "parts/new/package.json": "{}" }),
    plan({}, { options: ["--omit", "dev"] }),
    plan({}, { env: { PATH: `${dirname(node)}:${PATH}` } }),
  ]);
  assert.match(same.key, /^\w{64}$/);
  assert.equal(same.key, plans[0].key);
  assert.equal(new Set(plans.flatMap(({ key }) => key ?? [])).size, plans.length);

  assert.match(await plan({}, { options: ["left-pad"] }), /names a package/);
  assert.match(await plan({ "package-lock.json": "{" }), /version 2 or 3/);
  assert.match(await plan(lock({ integrity: undefined })), /no checksum/);
  assert.match(await plan(lock({ resolved: "git+file:///plain#main" })), /from git/);
  assert.match(await plan(manifest({ scripts: { preinstall: ":" } })), /preinstall/);
  assert.match(await plan({ "node_modules/mine": "" }), /there already/);
  assert.equal(await plan({ ".npmrc": "dry-run=true" }), null);
});

worldTest("only a new worktree of the default branch fills the store", withNpm, async (world) => {
  world.commit(world.repo, { "web/package-lock.json": "{}" });
  const home = homeAt(world.pondHome);
  Deno.mkdirSync(home.scratch, { recursive: true });
  const { hooks } = dependenciesFeature({
    home,
    install: { bin: `${world.install}/bin` },
    feed: { add() {} },
    settings: { isKeptManual: (id) => id === "friend" },
    projects: { worktreeOf: () => Git.at(world.repo, world.env) },
  });
  const store = `${home.root}/dependencies`;
  const source = dirname(world.write("source/index.js", "good"));
  /** A setup that reports a set, whether or not it may. Resolves with what it was offered. */
  const setUp = async ({ id = "own", isNew = true, key = "0", isContained, ...record } = {}) => {
    const agent = { id, isContained, record: { repo: world.repo, ...record } };
    const added = await hooks.setupVariables(agent, { env: world.env, isNew });
    const offer = added.POND_DEPENDENCIES && JSON.parse(added.POND_DEPENDENCIES);
    if (offer) {
      const about = { key: key.repeat(64), isWhole: true };
      const set = await keep({ ...offer, room: 1e6 }, source, about);
      world.write(`${added.PATH.split(":")[0]}/reports/1`, JSON.stringify({ did: "kept", set }));
    }
    await hooks.setupEnded(agent);
    return offer;
  };

  assert.equal(await setUp({ isContained: true }), undefined);
  assert.equal(await setUp({ isForeign: 1 }), undefined);
  assert.equal(await setUp({ id: "friend" }), undefined);
  assert.equal((await setUp({ isNew: false })).room, 0);
  world.git(world.repo, "switch", "--quiet", "--create", "work");
  world.commit(world.repo, { "setup.sh": "an agent's" });
  assert.equal((await setUp()).room, 0);
  world.git(world.repo, "switch", "--quiet", "main");
  assert.deepEqual((await setUp()).sets, []);
  assert.deepEqual((await setUp({ repo: "/another", isNew: false })).sets, []);

  // The copy that a setup takes is replaced.
  const [{ name }] = (await setUp({ isNew: false })).sets;
  const { ready } = placesOf(store, name);
  await eventually(() => existsSync(ready));
  const agent = { id: "taker", record: { repo: world.repo } };
  await hooks.setupVariables(agent, { env: world.env });
  Deno.renameSync(ready, `${world.home}/taken`);
  await hooks.setupEnded(agent);
  await eventually(() => existsSync(ready));
  assert.deepEqual(listing(ready), listing(source));

  for (const key of "12345678") await setUp({ key });
  const { sets } = await setUp({ isNew: false });
  assert.equal(sets.map(({ key }) => key[0]).join(""), "12345678");
  world.write(`${store}/not Pond's`, "");
  hooks.projectRemoved(world.repo);
  await eventually(() => readdirSync(store).length <= 1);
  assert.deepEqual(readdirSync(store), ["not Pond's"]);
});

worldTest("a folder that was read late counts only if nothing changed it", async (world) => {
  const changes = [
    [() => {}, true],
    [(folder) => Deno.removeSync(`${folder}/a/file`), false],
    [(folder) => {
      Deno.writeTextFileSync(`${folder}/a/file`, "new");
      Deno.utimeSync(`${folder}/a/file`, 0, 0);
    }, false],
  ];
  for (const [index, [change, expected]] of changes.entries()) {
    const folder = `${world.home}/${index}/`;
    world.write(`${folder}a/file`, "old");
    const isUnchanged = await markUnchanged(folder, world.folder);
    change(folder);
    assert.equal(await isUnchanged(), expected);
  }
});
