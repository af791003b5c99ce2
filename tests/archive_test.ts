import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { startKeyring } from "./support/keyring.ts";
import { isAlive } from "./support/waiting.ts";
import { facts, granted, leaveWork, ownedAgent, plain, snapshot } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

function agentWithIgnores(world, files = {}) {
  world.commit(world.repo, { ".gitignore": ".env\nnode_modules/\ntarget/\n", ...files });
  return ownedAgent(world);
}

worldTest("every kind of work comes back exactly, even after git gc", plain, async (world) => {
  world.commit(world.repo, { ".gitignore": ".env\n", "large.txt": "x".repeat(2_000_000) });
  const { id, worktree, branch } = await world.json(["new"]);
  leaveWork(world, worktree);
  // As git's file system monitor leaves. A socket's path is short, so it is moved there.
  using _monitor = Deno.listen({ transport: "unix", path: `${world.folder}/ipc` });
  const socket = `${world.git(worktree, "rev-parse", "--git-dir")}/fsmonitor--daemon.ipc`;
  Deno.renameSync(`${world.folder}/ipc`, socket);
  const before = snapshot(world, worktree);
  const diff = await world.json(["diff", id]);

  assert.equal((await world.json(["archive", id])).status, "archived");
  assert.ok(!existsSync(worktree));
  assert.equal(world.git(world.repo, "worktree", "list").split("\n").length, 1);
  assert.equal((await world.failure(["resume", id])).code, "archived");
  assert.deepEqual(await world.json(["diff", id]), diff);
  world.git(world.repo, "branch", "-D", branch);
  world.git(world.repo, "reflog", "expire", "--expire=now", "--all");
  world.git(world.repo, "gc", "--quiet", "--prune=now");
  await world.killDaemon();

  const owner = await world.owner();
  assert.ok((await owner.call("agent.disk", { id })).bytes < 500_000);
  assert.equal((await world.json(["restore", id])).status, "stopped");
  assert.deepEqual(snapshot(world, worktree), before);
  assert.ok(!existsSync(socket));
  assert.ok((await owner.call("agent.disk", { id })).bytes > 2_000_000);
  assert.equal(world.git(world.repo, "for-each-ref", "refs/pond"), "");
  assert.deepEqual([...Deno.readDirSync(`${world.pondHome}/archive`)], []);
});

worldTest("a server that keeps writing is stopped before anything moves", plain, async (world) => {
  const { owner, id, tree } = await agentWithIgnores(world);
  const command =
    `setsid sh -c 'echo pid=$$.; while :; do mkdir -p "$POND_WORKTREE"; echo x >>"$POND_WORKTREE/log"; done' & wait`;
  await owner.call("settings.command", { repo: world.repo, kind: "run", command });
  await owner.call("run.start", { id });
  const [, pid] = await owner.sees(await owner.terminal(id, "run"), /pid=(\d+)\./);
  await owner.call("agent.archive", { id });
  assert.deepEqual([isAlive(Number(pid)), existsSync(tree)], [false, false]);
  await assert.rejects(owner.call("run.start", { id }), { code: "archived" });
  await assert.rejects(owner.call("shell.open", { id }), { code: "archived" });
});

worldTest(
  "a folder removed by hand archives, and what git held comes back",
  plain,
  async (world) => {
    const { owner, id, tree } = await agentWithIgnores(world);
    leaveWork(world, tree);
    Deno.removeSync(tree, { recursive: true });
    await owner.call("agent.archive", { id });
    await owner.call("agent.archive", { id });
    const { files } = await owner.call("review.archived", { id });
    assert.deepEqual(files.map(({ path }) => path), ["gone.txt", "staged.txt", "unpushed.txt"]);
    await owner.call("agent.restore", { id });
    assert.equal(world.git(tree, "status", "--porcelain"), "A  staged.txt");
    assert.equal(Deno.readTextFileSync(`${tree}/unpushed.txt`), "committed\n");
  },
);

worldTest("only what setup made, and nothing has changed, is left out", plain, async (world) => {
  world.commit(world.repo, { ".gitignore": "node_modules/\n.venv/\ntarget/\nkey\n" });
  const owner = await world.owner();
  await owner.call("project.add", { repo: world.repo });
  const setCommand = (command) =>
    owner.call("settings.command", { repo: world.repo, kind: "setup", command });
  // Like `npm install`, it leaves what is there.
  const command = `for d in . a b c d; do
    mkdir -p $d/node_modules; test -e $d/node_modules/m || echo made >$d/node_modules/m
  done; touch key lock`;
  await setCommand(command);
  const { id, worktree } = await owner.call("agent.new", { repo: world.repo });
  await owner.status(id, "idle");
  const at = (path) => `${worktree}/${path}`;
  const losses = async () =>
    facts((await Promise.all([owner.answer(null), owner.request("agent.delete", { id })]))[0]);
  const lost = await losses();
  assert.deepEqual([lost["Ignored files"], lost["Changes not committed"]], [undefined, undefined]);

  world.write(at("node_modules/.cache/entry"), "");
  world.write(at("a/node_modules/added.js"), "by hand");
  Deno.renameSync(at("b/node_modules/m"), at("b/node_modules/renamed"));
  Deno.chmodSync(at("c/node_modules/m"), 0o755);
  const { mtime } = Deno.statSync(at("d/node_modules/m"));
  Deno.utimeSync(world.write(at("d/node_modules/m"), "mine\n"), mtime, mtime);
  world.write(at(".venv/patched.py"), "by hand");
  world.write(at("target/CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n");
  await owner.call("agent.stop", { id });
  await owner.call("agent.resume", { id, setup: true });
  await owner.status(id, "idle");
  const changed = [".venv/", ...[..."abcd"].map((name) => `${name}/node_modules/`), "target/"];
  assert.equal((await losses())["Ignored files"], changed.join("\n"));

  await owner.call("agent.archive", { id });
  assert.equal((await losses())["Ignored files"], changed.join("\n"));
  assert.match((await world.pond(["restore", id])).stderr, /left out.*Resume the agent/);
  const missing = () => ["node_modules", "key", ...changed].filter((path) => !existsSync(at(path)));
  assert.deepEqual(missing(), ["node_modules"]);
  await owner.call("agent.resume", { id });
  await owner.status(id, "idle");
  assert.deepEqual(missing(), []);

  await owner.call("agent.archive", { id });
  await setCommand(null);
  assert.match((await world.pond(["restore", id])).stderr, /left out.*no setup command now/);
  await setCommand(command);
  await owner.call("agent.resume", { id });
  await owner.status(id, "idle");
  assert.deepEqual(missing(), []);

  await setCommand("true");
  await owner.call("agent.archive", { id });
  assert.deepEqual((await owner.call("agent.restore", { id })).warnings, []);
  assert.deepEqual(missing(), []);

  await setCommand("read line");
  await owner.call("agent.resume", { id, setup: true });
  await owner.call("shell.open", { id });
  world.write(at("e/.venv/made.py"), "in the shell, while setup runs");
  await owner.type(await owner.terminal(id, "setup"), "\r");
  await owner.status(id, "idle");
  assert.match((await losses())["Ignored files"], /^e\/\.venv/m);
});

worldTest(
  "setup stays due while the keyring is locked",
  { ...plain, linuxOnly: "a private keyring needs D-Bus" },
  async (world) => {
    const keyring = await startKeyring(world);
    let { owner, id, tree } = await agentWithIgnores(world);
    const command = "mkdir -p node_modules; touch node_modules/m";
    await owner.call("settings.command", { repo: world.repo, kind: "setup", command });
    await owner.call("agent.stop", { id });
    await owner.call("agent.resume", { id, setup: true });
    await owner.status(id, "idle");
    await owner.call("agent.archive", { id });
    await owner.call("agent.restore", { id });
    await world.killDaemon();
    await keyring.lock();
    owner = await world.owner();

    assert.match((await world.pond(["resume", id])).stderr, /no setup command ran/);
    assert.ok(!existsSync(`${tree}/node_modules`));
    await keyring.unlock();
    await owner.call("settings.reload");
    await owner.call("agent.stop", { id });
    await owner.call("agent.resume", { id });
    await owner.status(id, "idle");
    assert.ok(existsSync(`${tree}/node_modules/m`));

    // Settings that were read stay known.
    await keyring.lock();
    await owner.call("settings.reload");
    const { warnings } = await owner.call("agent.new", { repo: world.makeRepo("code/plain") });
    await owner.until(() => owner.state.agents.every(({ status }) => status === "idle"));
    assert.deepEqual([warnings, owner.state.agents.flatMap((one) => one.warnings)], [[], []]);
  },
);

worldTest("delete asks the remote what it still has", plain, async (world) => {
  const remote = `${world.home}/remote.git`;
  world.commit(world.repo, { ".worktreeinclude": ".env\n" });
  world.write(`${world.repo}/.git/info/exclude`, ".env\n");
  world.write(`${world.repo}/.env`, "SECRET=1\n");
  world.git(world.home, "clone", "--quiet", "--bare", world.repo, remote);
  world.git(world.repo, "remote", "add", "origin", remote);
  const { owner, id, tree, agent: { branch } } = await ownedAgent(world);
  const asked = async () =>
    (await Promise.all([owner.answer(null), owner.request("agent.delete", { id })]))[0];
  const work = world.commit(tree, { "a.txt": "a\n" }, "Pushed");
  world.git(tree, "push", "--quiet", "origin", branch);
  assert.ok(existsSync(`${tree}/.env`));
  assert.match((await asked()).body, /^No work would be lost/);

  const onTop = world.git(remote, "commit-tree", "-m", "Theirs", "-p", work, `${work}^{tree}`);
  world.git(remote, "update-ref", `refs/heads/${branch}`, onTop);
  assert.match((await asked()).body, /^No work would be lost/);
  world.git(remote, "update-ref", `refs/heads/${branch}`, "main");
  assert.match(facts(await asked())["Commits on no other branch"], /^\w+ Pushed$/);
  world.git(remote, "update-ref", "-d", `refs/heads/${branch}`);
  assert.match(facts(await asked())["Commits on no other branch"], /^\w+ Pushed$/);
  world.git(remote, "update-ref", "refs/heads/main", onTop);
  assert.match((await asked()).body, /^No work would be lost/);

  Deno.renameSync(remote, `${remote}.away`);
  world.write(`${tree}/.env`, "SECRET=2\n");
  const offline = facts(await asked());
  assert.match(offline["Pushed commits, which the remote could not be asked about"], /Pushed$/);
  assert.equal(offline["Ignored files"], ".env");
});

worldTest("a submodule's and a nested repository's work is kept", plain, async (world) => {
  const library = world.makeRepo("code/library");
  world.addSubmodule(world.repo, library, "lib");
  const { owner, id, tree } = await agentWithIgnores(world);
  const inside = world.commit(`${tree}/lib`, { "fix.txt": "fix\n" });
  world.git(tree, "init", "--quiet", "nested");
  const nested = world.commit(`${tree}/nested`, { "n.txt": "n\n" });

  await owner.call("agent.archive", { id });
  assert.match(
    (await owner.call("review.archived", { id })).leftOut,
    /lib\/.*nested\/|nested\/.*lib\//,
  );
  await owner.call("agent.restore", { id });
  assert.equal(world.git(`${tree}/lib`, "rev-parse", "HEAD"), inside);
  assert.equal(world.git(`${tree}/lib`, "status", "--porcelain"), "");
  assert.equal(world.git(`${tree}/nested`, "rev-parse", "HEAD"), nested);
  const unsaved = async () =>
    facts((await Promise.all([owner.answer(null), owner.request("agent.delete", { id })]))[0])[
      "Changes not committed"
    ];
  assert.equal(await unsaved(), "lib\nlib/\nnested");
  world.git(`${tree}/lib`, "push", "--quiet", "origin", "HEAD:refs/heads/fix");
  assert.equal(await unsaved(), "lib\nnested");
  world.git(library, "branch", "-D", "fix");
  assert.equal(await unsaved(), "lib\nlib/\nnested");
});

worldTest("what cannot be kept is refused, and the agent works on", plain, async (world) => {
  const { owner, id, tree, agent } = await agentWithIgnores(world);
  world.git(world.repo, "worktree", "lock", tree);
  await assert.rejects(owner.call("agent.archive", { id }), { code: "archive-locked" });
  await assert.rejects(owner.call("agent.delete", { id }), { code: "archive-locked" });
  world.git(world.repo, "worktree", "unlock", tree);

  for (const repo of [world.repo, world.makeRepo("code/other")]) {
    world.git(repo, "worktree", "add", "--quiet", "--detach", `${tree}/target/inner`);
    await assert.rejects(owner.call("agent.archive", { id }), { code: "archive-holds-worktree" });
    world.git(repo, "worktree", "remove", `${tree}/target/inner`);
  }

  world.commit(world.repo, { "README.md": "theirs\n" });
  world.commit(tree, { "README.md": "ours\n" });
  assert.throws(() => world.git(tree, "merge", "main"));
  await assert.rejects(owner.call("agent.archive", { id }), { code: "git-busy" });
  assert.ok(isAlive(agent.pid));
});

worldTest("restore moves no branch and overwrites no folder", plain, async (world) => {
  const { owner, id, tree, agent: { branch } } = await agentWithIgnores(world);
  const ours = world.commit(tree, { "a.txt": "a\n" });
  await owner.call("agent.archive", { id });
  world.git(world.repo, "switch", "--quiet", branch);
  const theirs = world.commit(world.repo, { "b.txt": "b\n" });
  world.write(`${tree}/stray.txt`, "from an editor\n");

  const restored = await owner.call("agent.restore", { id });
  assert.equal(restored.branch, `${branch}-restored`);
  assert.match(restored.warnings[0], /has moved.*pull request.*switch .*app to another.*merge/);
  assert.deepEqual([branch, restored.branch].map((name) => world.git(tree, "rev-parse", name)), [
    theirs,
    ours,
  ]);
  assert.ok([...world.files(world.pondHome).values()].includes("from an editor\n"));
});

worldTest("delete lists what would be lost, and asks again if that grows", plain, async (world) => {
  const { owner, id, tree, agent: { branch } } = await agentWithIgnores(world);
  leaveWork(world, tree);
  const deleted = owner.call("agent.delete", { id });
  await owner.nextSheet();
  world.write(`${tree}/late.txt`, "late\n");
  const first = facts(await owner.answer("delete"));
  assert.match(first["Commits on no other branch"], /^\w+ Change$/);
  assert.equal(first["Changes not committed"], "README.md\ngone.txt\nlink\nnew é/tool\nstaged.txt");
  assert.equal(first["Ignored files"], ".env");
  assert.match(facts(await owner.answer("delete"))["Changes not committed"], /late\.txt/);
  await deleted;
  assert.deepEqual([existsSync(tree), world.git(world.repo, "branch", "--list", branch)], [
    false,
    "",
  ]);
  assert.deepEqual(await world.json(["list"]), []);
});

worldTest("a check that fails never counts as clean", plain, async (world) => {
  const { owner, id, tree } = await agentWithIgnores(world);
  const asked = async () =>
    (await Promise.all([owner.answer(null), owner.request("agent.delete", { id })]))[0].body;
  assert.match(await asked(), /^No work would be lost/);
  world.git(tree, "switch", "--quiet", "--detach");
  world.commit(tree, { "a.txt": "on no branch\n" });
  world.git(tree, "switch", "--quiet", "-");
  assert.match(await asked(), /is lost for good/);
  await owner.call("agent.archive", { id });
  assert.match(await asked(), /is lost for good/);
  await owner.call("agent.restore", { id });
  world.write(`${world.git(tree, "rev-parse", "--git-dir")}/index`, "damaged");
  assert.match(await asked(), /could not check/);
  await assert.rejects(owner.call("agent.archive", { id }), { code: "git-damaged" });
  await owner.call("marks.refresh");
  assert.equal((await owner.call("state.watch")).agents[0].marks, null);
  assert.ok(existsSync(`${tree}/README.md`));
});

worldTest("Pond removes only what it made, whatever its records say", plain, async (world) => {
  const mine = `${world.home}/mine`;
  world.git(world.repo, "worktree", "add", "--quiet", "-b", "mine", mine);
  world.git(world.repo, "branch", "precious");
  const { owner, id } = await ownedAgent(world, { adopt: mine });
  await owner.call("agent.archive", { id });
  await granted(owner, "agent.delete", { id });
  assert.equal(world.git(mine, "branch", "--show-current"), "mine");

  const forged = await owner.call("agent.new", { repo: world.repo });
  await world.killDaemon();
  const database = new DatabaseSync(`${world.pondHome}/state.db`);
  database.exec("UPDATE agents SET madeBranch = 'precious'");
  database.close();
  Deno.renameSync(forged.worktree, `${world.home}/moved`);
  Deno.symlinkSync(mine, forged.worktree);
  const again = await world.owner();
  await assert.rejects(granted(again, "agent.delete", { id: forged.id }), {
    code: "foreign-worktree",
  });
  await assert.rejects(again.call("agent.archive", { id: forged.id }), {
    code: "foreign-worktree",
  });
  Deno.removeSync(forged.worktree);
  await granted(again, "agent.delete", { id: forged.id });
  assert.ok(existsSync(`${mine}/README.md`));
  assert.match(world.git(world.repo, "branch"), /precious/);
});
