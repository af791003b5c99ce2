/** Where an agent starts, and what counts as its own work, as remotes and bases change. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { addRemote, commitElsewhere, startGitHub } from "./support/github.ts";
import { facts, granted, marksOf, plain } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

const headOf = (world, { worktree }) => world.git(worktree, "rev-parse", "HEAD");

/** A clone, and the bare repository that it is of. */
function cloned(world, name, ...flags) {
  const bare = `${world.home}/${name}.git`;
  world.git(world.home, "clone", "--quiet", "--bare", world.repo, bare);
  world.git(world.home, "clone", "--quiet", ...flags, `file://${bare}`, name);
  const theirs = (branch, file) => {
    const from = world.git(bare, "branch", "--list", branch) ? branch : "main";
    return commitElsewhere(world, bare, { branch, from, files: { [file]: `${file}\n` } });
  };
  return { repo: `${world.home}/${name}`, bare, theirs };
}

worldTest("an agent starts from what the remote has now", plain, async (world, t) => {
  const owner = await world.owner();
  const start = (repo, request) => owner.call("agent.new", { repo, ...request });

  await t.step("every ref that is named is fetched", async () => {
    const { repo, bare, theirs } = cloned(world, "named");
    theirs("develop", "first");
    world.git(repo, "fetch", "--quiet");
    for (const base of ["origin/develop", "develop", "refs/remotes/origin/develop"]) {
      const commit = theirs("develop", base);
      const agent = await start(repo, { base });
      assert.deepEqual([headOf(world, agent), agent.warnings], [commit, []], base);
    }
    world.git(repo, "branch", "--quiet", "develop", "origin/develop");
    const [before, last] = [theirs("develop", "a"), theirs("develop", "b")];
    assert.equal((await start(repo, { base: "develop~1" })).base, before);
    assert.equal(headOf(world, await start(repo, { base: "develop" })), last);

    const onBranch = await start(repo, { branch: "develop" });
    assert.equal(headOf(world, onBranch), last);
    assert.match(String(onBranch.warnings), /develop was behind origin\/develop/);

    const tagged = theirs("other", "c");
    world.git(bare, "tag", "v2", tagged);
    assert.equal(headOf(world, await start(repo, { base: "v2" })), tagged);
    await assert.rejects(start(repo, { base: "origin/nope" }), { code: "no-base" });
  });

  await t.step("a renamed default branch is followed", async () => {
    const { repo, bare, theirs } = cloned(world, "renamed");
    const commit = theirs("main", "a");
    world.git(bare, "branch", "--move", "main", "trunk");
    const agent = await start(repo);
    assert.deepEqual([agent.base, headOf(world, agent)], ["origin/trunk", commit]);
    assert.match(String(agent.warnings), /default branch of origin is now trunk/);
    assert.match(String((await start(repo, { base: "main" })).warnings), /no longer has/);

    // The owner has no trunk, and the remote's is not theirs to be trusted unasked.
    commitElsewhere(world, bare, { branch: "trunk", files: { ".claude/settings.json": "{}" } });
    const reply = owner.request("agent.new", { repo });
    await owner.answer(null);
    assert.equal((await reply).error.code, "denied");
  });

  await t.step("a fork goes by the repository that its pull requests go to", async () => {
    for (const name of ["upstream", "chosen"]) {
      const { repo, bare: fork } = cloned(world, `fork-of-${name}`);
      const { bare, theirs } = cloned(world, name);
      world.git(repo, "remote", "add", name, bare);
      if (name === "chosen") world.git(repo, "config", "remote.chosen.gh-resolved", "base");
      const commit = theirs("main", "a");
      const agent = await start(repo);
      const { id } = agent;
      assert.deepEqual([agent.base, headOf(world, agent)], [`${name}/main`, commit]);
      world.commit(agent.worktree, { mine: "" });
      theirs("main", "b");
      assert.partialDeepStrictEqual(await marksOf(owner, id, { remote: true, only: true }), {
        files: 1,
        ahead: 1,
        behind: 1,
      });
      const { sheet } = await granted(owner, "ship.push", { id, title: "Mine", body: "" });
      assert.match(facts(sheet).Commits, /^\w+ Change$/);
      assert.equal(world.git(fork, "rev-parse", agent.branch), headOf(world, agent));
    }
  });

  await t.step("a failed fetch is shown everywhere, until one succeeds", async () => {
    const { repo, bare } = cloned(world, "offline");
    Deno.renameSync(bare, `${bare}-away`);
    const { code, stdout, stderr } = await world.pond(["new", "--json", "--repo", repo]);
    const { id, warnings } = JSON.parse(stdout);
    assert.match(String(warnings), /^Pond could not fetch main from origin.*could not be reached/);
    assert.deepEqual([code, stderr], [0, `pond: ${warnings[0]}\n`]);
    const feed = await owner.call("feed.list", { agent: id });
    assert.ok(feed.some(({ text }) => text === warnings[0]));
    await assert.rejects(start(repo, { base: "origin/new" }), { code: "git-unreachable" });

    await owner.call("agent.stop", { id });
    assert.deepEqual((await owner.call("agent.resume", { id })).warnings, []);
    const afterRefresh = async () => {
      await owner.call("marks.refresh", { id, remote: true });
      return (await owner.call("agent.list", {})).find((agent) => agent.id === id).warnings;
    };
    assert.deepEqual(await afterRefresh(), warnings);
    Deno.renameSync(`${bare}-away`, bare);
    assert.deepEqual(await afterRefresh(), []);
  });

  await t.step("agents that fetch one branch at once all get it", async () => {
    const { repo, theirs } = cloned(world, "together");
    const commit = theirs("main", "a");
    for (const agent of await Promise.all([1, 2, 3, 4].map(() => start(repo)))) {
      assert.deepEqual([headOf(world, agent), agent.warnings], [commit, []]);
    }
  });

  await t.step("a single-branch clone knows the remote's names, and what is pushed", async () => {
    const { repo, theirs } = cloned(world, "shallow", "--depth=1");
    theirs("pond/fix", "a");
    const { id, branch, worktree } = await start(repo, { title: "Fix" });
    assert.equal(branch, "pond/fix-2");
    world.commit(worktree, { mine: "" });
    assert.equal((await marksOf(owner, id, { only: true })).unpushed, 1);
    await granted(owner, "ship.push", { id, title: "Mine", body: "" });
    assert.equal((await marksOf(owner, id, { only: true })).unpushed, 0);
    world.commit(worktree, { more: "" });
    world.git(worktree, "push", "--quiet", "origin", "HEAD");
    assert.equal((await marksOf(owner, id, { remote: true, only: true })).unpushed, 0);

    await start(repo, { branch: "pond/fix" });
    assert.equal(world.git(repo, "config", "branch.pond/fix.remote"), "origin");
  });

  await t.step("a partial clone that is offline names the cause", async () => {
    world.git(world.home, "config", "--global", "uploadpack.allowFilter", "true");
    const { repo, bare, theirs } = cloned(world, "blobless", "--filter=blob:none");
    theirs("main", "a");
    world.git(repo, "fetch", "--quiet");
    Deno.renameSync(bare, `${bare}-away`);
    await assert.rejects(start(repo), { code: "git-partial-clone" });
    assert.equal(world.git(repo, "branch", "--list", "pond/*"), "");
    Deno.renameSync(`${bare}-away`, bare);
    assert.ok(existsSync(`${(await start(repo)).worktree}/a`));
  });
});

worldTest("only an agent's own work shows, however its base changes", plain, async (world, t) => {
  let owner = await world.owner();
  async function working(repo, request) {
    const agent = await owner.call("agent.new", { repo, ...request });
    world.commit(agent.worktree, { mine: "mine\n" }, "Mine");
    return agent;
  }
  async function assertOwn({ id }, subjects = ["Mine"]) {
    const diff = atob((await owner.call("agent.diff", { id })).base64);
    assert.deepEqual(diff.match(/(?<=^diff --git a\/)\S+/gm), ["mine"]);
    const { commits } = await owner.call("agent.pr", { id });
    assert.deepEqual(commits.map(({ subject }) => subject.replace(/^Merge.*/, "Merge")), subjects);
    assert.partialDeepStrictEqual(await marksOf(owner, id, { only: true }), {
      files: 1,
      ahead: subjects.length,
      merged: false,
    });
  }
  const update = ({ id }) => owner.call("ship.update", { id });

  await t.step("rebased, followed by the agent, and rebased again", async () => {
    const { repo, theirs } = cloned(world, "rebased");
    world.commit(repo, { unpushed: "owner's\n" });
    const agent = await working(repo);
    for (const file of ["a", "b"]) {
      theirs("main", file);
      world.git(repo, "pull", "--quiet", "--rebase");
      await assertOwn(agent);
      if (file === "a") world.git(agent.worktree, "rebase", "--quiet", "main");
    }
    await update(agent);
    await assertOwn(agent, ["Merge", "Mine"]);
  });

  await t.step("a commit dropped from it, with no reflog, and then merged in", async () => {
    const { repo, theirs } = cloned(world, "dropped", "--config=core.logAllRefUpdates=false");
    world.commit(repo, { unpushed: "owner's\n" });
    const agent = await working(repo);
    world.git(repo, "reset", "--quiet", "--hard", "HEAD~");
    theirs("main", "a");
    await assertOwn(agent);
    await update(agent);
    await assertOwn(agent, ["Merge", "Mine"]);
  });

  await t.step("squashed into the default branch, and deleted", async () => {
    const repo = world.makeRepo("squashed");
    world.git(repo, "switch", "--quiet", "--create", "feature");
    world.commit(repo, { feature: "feature\n" });
    const [stays, moves] = [
      await working(repo, { base: "feature" }),
      await working(repo, { base: "feature" }),
    ];
    world.git(repo, "switch", "--quiet", "main");
    world.git(repo, "merge", "--quiet", "--squash", "feature");
    world.commit(repo, { other: "other\n" });
    world.git(moves.worktree, "rebase", "--quiet", "--onto", "main", "feature");
    await assertOwn(moves);
    world.git(repo, "branch", "--delete", "--force", "feature");
    await assertOwn(stays);
    await assertOwn(moves);
  });

  await t.step("a merge of its work that was taken back", async () => {
    const repo = world.makeRepo("undone", { branch: "trunk" });
    const agent = await working(repo);
    await granted(owner, "ship.merge", { id: agent.id });
    world.git(repo, "reset", "--quiet", "--hard", "HEAD~");
    await assertOwn(agent);
  });

  await t.step("an agent that was stored with no start", async () => {
    const { repo, theirs } = cloned(world, "early");
    world.commit(repo, { unpushed: "owner's\n" });
    const agent = await working(repo);
    await world.killDaemon();
    const database = new DatabaseSync(`${world.pondHome}/state.db`);
    database.exec("UPDATE agents SET startCommit = NULL");
    database.close();
    owner = await world.owner();
    theirs("main", "a");
    world.git(repo, "pull", "--quiet", "--rebase");
    await assertOwn(agent);
  });
});

worldTest("a base that the remote changes is noticed", plain, async (world, t) => {
  const owner = await world.owner();
  const DROPPED = "Commits that are not the agent's own, and no longer in the base";
  async function working(repo, base) {
    const agent = await owner.call("agent.new", { repo, base });
    world.commit(agent.worktree, { mine: "mine\n" }, "Mine");
    return agent;
  }
  const warnings = async (id) =>
    (await owner.call("agent.list", {})).find((agent) => agent.id === id).warnings.join("\n");
  const check = (id) => marksOf(owner, id, { remote: true, only: true });
  async function shown(command, args) {
    const reply = owner.request(command, args);
    const sheet = await owner.nextSheet();
    await owner.answer(null);
    await reply;
    return facts(sheet);
  }

  for (const left of ["a stale copy", "a local branch"]) {
    await t.step(`squashed and deleted, with ${left} left`, async () => {
      const { repo, bare, theirs } = cloned(world, left.replaceAll(" ", "-"));
      const feature = theirs("feat", "f");
      world.git(repo, "fetch", "--quiet");
      if (left === "a local branch") world.git(repo, "branch", "--quiet", "feat", "origin/feat");
      const { id, worktree } = await working(
        repo,
        left === "a stale copy" ? "origin/feat" : "feat",
      );
      commitElsewhere(world, bare, { branch: "main", files: { f: "f\n", n: "" } });
      world.git(bare, "branch", "--delete", "--force", "feat");
      if (left === "a local branch") world.git(repo, "fetch", "--quiet", "--prune");
      assert.partialDeepStrictEqual(await check(id), { newBase: "main", behind: 1, files: 1 });
      assert.match(
        await warnings(id),
        /^The base \S*feat was deleted or renamed.* main in its place.$/,
      );
      assert.partialDeepStrictEqual(await owner.call("ship.update", { id }), {
        changed: true,
        newBase: "main",
      });
      assert.ok(existsSync(`${worktree}/n`));
      assert.equal((await owner.call("agent.pr", { id })).base, "main");

      world.git(bare, "branch", "feat", feature);
      assert.deepEqual([(await check(id)).newBase, await warnings(id)], [undefined, ""]);
    });
  }

  await t.step("renamed, while a branch that was never pushed stays a base", async () => {
    const { repo, bare, theirs } = cloned(world, "trunk");
    world.git(repo, "branch", "private");
    const [{ id, worktree }, other] = [await working(repo), await working(repo, "private")];
    theirs("main", "a");
    world.git(bare, "branch", "--move", "main", "trunk");
    assert.equal((await owner.call("ship.update", { id })).newBase, "origin/trunk");
    assert.ok(existsSync(`${worktree}/a`));
    assert.match(await warnings(id), /origin\/trunk in its place/);
    assert.equal((await owner.call("agent.pr", { id })).base, "trunk");
    assert.deepEqual(await owner.call("ship.update", { id: other.id }), { changed: false });
  });

  await t.step("a commit that was forced away is named, until it is dropped", async () => {
    world.commit(world.repo, { secret: "secret\n" }, "Secret");
    const { repo, bare, theirs } = cloned(world, "forced");
    const { id, worktree } = await working(repo);
    world.git(bare, "update-ref", "refs/heads/main", "main~");
    theirs("main", "a");
    const push = await shown("ship.push", { id, title: "Mine", body: "" });
    assert.match(`${push[DROPPED]}, ${push.Commits}`, /^\w+ Secret, \w+ Mine$/);
    await owner.call("ship.update", { id });
    assert.match(await warnings(id), /no longer in its base: \w+\. .*your own main too/);

    world.git(repo, "reset", "--quiet", "--hard", "origin/main");
    assert.match((await shown("ship.merge", { id }))[DROPPED], /^\w+ Secret$/);
    const editor = "sequence.editor=sed -i.old /Secret/d";
    world.git(worktree, "-c", editor, "rebase", "--quiet", "-i", "origin/main");
    await marksOf(owner, id, { only: true });
    assert.deepEqual([await warnings(id), existsSync(`${worktree}/secret`)], ["", false]);
  });
});

worldTest("a pull request goes into a branch that exists, and is its own", plain, async (world) => {
  const { bare, open, pullRequests } = startGitHub(world);
  commitElsewhere(world, bare, { branch: "feature", from: "main", files: { a: "" } });
  open({ headRefName: "pond/again", state: "MERGED", closedAt: "2020-01-01T00:00:00Z" });
  const owner = await world.owner();
  const request = { repo: world.repo, title: "Again", base: "feature" };
  const { id, worktree } = await owner.call("agent.new", request);
  world.commit(worktree, { mine: "" });
  assert.equal((await marksOf(owner, id, { remote: true })).pullRequest, null);
  world.git(bare, "branch", "--delete", "--force", "feature");
  await granted(owner, "ship.push", { id, title: "Mine", body: "" });
  assert.equal(pullRequests[1].baseRefName, "main");
});

worldTest("a start that fails leaves nothing", plain, async (world) => {
  const bare = addRemote(world);
  const hooked = { ".claude/settings.json": '{ "env": { "A": "b" } }' };
  // Git calls this file changed in every checkout.
  world.commit(world.repo, { "dos.txt": "a\r\n" });
  world.write(`${world.repo}/.git/info/attributes`, "dos.txt text\n");
  world.git(world.repo, "push", "--quiet", "origin", "main", "main:behind");
  world.git(world.repo, "branch", "--quiet", "behind");
  for (const branch of ["theirs", "behind"]) {
    commitElsewhere(world, bare, { branch, from: "main", files: hooked });
  }
  const state = () => [
    world.git(world.repo, "for-each-ref", "refs/heads"),
    world.git(world.repo, "worktree", "list"),
    Deno.readTextFileSync(`${world.repo}/.git/config`),
  ];
  const before = state();
  const owner = await world.owner();
  const denied = async (request, meanwhile = () => {}) => {
    const reply = owner.request("agent.new", { repo: world.repo, ...request });
    await owner.nextSheet();
    meanwhile((await owner.call("agent.list", {}))[0].worktree);
    await owner.answer(null);
    return (await reply).error;
  };
  const touch = (tree) => Deno.utimeSync(`${tree}/dos.txt`, 1, 1);
  for (const request of [{ branch: "theirs" }, { branch: "behind" }, { base: "origin/theirs" }]) {
    assert.equal((await denied(request, touch)).code, "denied");
    assert.deepEqual([state(), await owner.call("agent.list", {})], [before, []]);
    assert.deepEqual([...Deno.readDirSync(`${world.pondHome}/worktrees`)], []);
  }

  const { message } = await denied({ branch: "theirs" }, (tree) => world.write(`${tree}/work`, ""));
  const [{ id }] = await owner.call("agent.list", {});
  assert.match(message, new RegExp(`${id} did not start, and was kept`));
  await owner.call("agent.resume", { id, repoSettings: false });
});
