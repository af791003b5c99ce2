/** Committing, updating and merging, and the marks that say where work stands. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { run } from "../scripts/packaging/run.ts";
import { addRemote, commitElsewhere } from "./support/github.ts";
import { eventually } from "./support/waiting.ts";
import { facts, granted, marksOf, ownedAgent, plain, queued, snapshot } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

worldTest("a commit runs the hooks that its sheet names, and is signed", plain, async (world) => {
  const key = `${world.folder}/key`;
  await run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  for (
    const setting of [["gpg.format", "ssh"], ["user.signingKey", key], ["commit.gpgSign", "true"]]
  ) {
    world.git(world.repo, "config", "--global", ...setting);
  }
  const { owner, id, tree } = await ownedAgent(world);
  const commit = { id, message: "-m $(x)\n\n# kept é" };
  await assert.rejects(owner.call("ship.commit", commit), { code: "nothing-to-commit" });
  world.write(`${tree}/a.txt`, "a\n");
  world.write(
    `${world.repo}/.git/hooks/pre-commit`,
    '#!/bin/sh\necho hook "text" >&2; test -e ok\n',
    0o755,
  );
  await assert.rejects(granted(owner, "ship.commit", commit), { code: "hook-failed" });

  world.write(`${tree}/ok`, "");
  const { sheet } = await granted(owner, "ship.commit", commit);
  assert.partialDeepStrictEqual(facts(sheet), {
    "Files": "a.txt\nok",
    "Hooks and programs of the repository that may run": "pre-commit",
  });
  assert.equal(world.git(tree, "log", "-1", "--format=%B"), commit.message);
  assert.match(world.git(tree, "cat-file", "commit", "HEAD"), /SSH SIGNATURE/);
  await owner.until(() => owner.agent(id).marks?.ahead === 1 && !owner.agent(id).marks.uncommitted);
  assert.doesNotMatch(JSON.stringify(owner.messages), /hook text/);

  world.commit(world.repo, { "b.txt": "b\n", "ok": "" });
  await owner.call("ship.update", { id });
  assert.match(world.git(tree, "cat-file", "commit", "HEAD"), /SSH SIGNATURE[^]*Merge main/);
  Deno.removeSync(key);
  world.write(`${tree}/c.txt`, "c\n");
  await assert.rejects(granted(owner, "ship.commit", commit), { code: "git-signing" });
});

worldTest("an update merges the base whole, or changes nothing", plain, async (world) => {
  world.commit(world.repo, { ".gitignore": ".env\n" });
  const bare = addRemote(world);
  const { owner, id, tree } = await ownedAgent(world);
  assert.deepEqual(await owner.call("ship.update", { id }), { changed: false });
  world.commit(tree, { "a.txt": "ours\n" });
  world.write(`${tree}/README.md`, "not committed\n");
  commitElsewhere(world, bare, { files: { "b.txt": "b\n" } });
  assert.partialDeepStrictEqual(await marksOf(owner, id, { remote: true }), {
    ahead: 1,
    behind: 1,
    conflictsWithBase: false,
  });
  assert.deepEqual(await owner.call("ship.update", { id }), {
    changed: true,
    from: ["origin/main"],
  });
  assert.deepEqual([existsSync(`${tree}/b.txt`), world.git(tree, "status", "--porcelain")], [
    true,
    " M README.md",
  ]);

  world.write(`${tree}/.env`, "mine\n");
  const before = snapshot(world, tree);
  for (
    const [files, code] of [
      [{ ".gitignore": "", ".env": "theirs\n" }, "merge-overwrites"],
      [{ "README.md": "theirs\n" }, "merge-overwrites"],
      [{ "a.txt": "theirs\n" }, "merge-conflict"],
    ]
  ) {
    commitElsewhere(world, bare, { files });
    await assert.rejects(owner.call("ship.update", { id }), { code });
    assert.deepEqual(snapshot(world, tree), before);
  }
  assert.equal((await marksOf(owner, id)).conflictsWithBase, true);
});

worldTest(
  "a local merge keeps the owner's own changes and pushes nothing",
  plain,
  async (world) => {
    const bare = addRemote(world);
    const pushed = world.git(bare, "for-each-ref");
    const { owner, id, tree } = await ownedAgent(world, { base: "origin/main" });
    const rival = await owner.call("agent.new", { repo: world.repo, base: "origin/main" });
    world.write(`${rival.worktree}/a.txt`, "the rival's\n");
    world.commit(tree, { "a.txt": "a\n" });
    world.commit(world.repo, { "b.txt": "b\n" });
    world.write(`${world.repo}/a.txt`, "the owner's\n");
    await assert.rejects(granted(owner, "ship.merge", { id }), { code: "merge-overwrites" });
    Deno.renameSync(`${world.repo}/a.txt`, `${world.repo}/mine.txt`);
    assert.equal((await marksOf(owner, id)).merged, false);

    assert.deepEqual((await granted(owner, "ship.merge", { id })).result, { into: "main" });
    await owner.call("agent.stop", { id: rival.id });
    await owner.call("ship.askToResolve", { id: rival.id });
    assert.match(await queued(owner, rival.id), /^This branch conflicts with `main`\./);
    assert.equal(Deno.readTextFileSync(`${world.repo}/a.txt`), "a\n");
    assert.equal(world.git(world.repo, "status", "--porcelain"), "?? mine.txt");
    assert.equal((await marksOf(owner, id)).merged, true);

    world.git(world.repo, "switch", "--quiet", "--create", "elsewhere");
    world.commit(tree, { "c.txt": "c\n" });
    await granted(owner, "ship.merge", { id });
    assert.deepEqual([world.git(tree, "show", "main:c.txt"), existsSync(`${world.repo}/c.txt`)], [
      "c",
      false,
    ]);
    assert.equal(world.git(bare, "for-each-ref"), pushed);
  },
);

worldTest("a squash counts as merged, and later work stands alone", plain, async (world) => {
  const { repo } = world;
  const text = (first, last) => `${first}\n${"same\n".repeat(20)}${last}\n`;
  world.commit(repo, { "a.txt": text("zero", "z") });
  const { owner, id, tree, agent } = await ownedAgent(world);
  assert.equal((await marksOf(owner, id)).merged, false);
  world.commit(tree, { "a.txt": text("one", "z") });
  world.commit(tree, { "a.txt": text("two", "z"), "b.txt": "b\n" });
  world.commit(repo, { "a.txt": text("zero", "the base's") });
  world.git(repo, "merge", "--quiet", "--squash", agent.branch);
  for (const files of [{}, { "a.txt": text("three", "the base's") }]) {
    world.commit(repo, files);
    assert.partialDeepStrictEqual(await marksOf(owner, id), {
      merged: true,
      conflictsWithBase: false,
    });
  }

  world.commit(tree, { "b.txt": "b\nmore\n" });
  const onlyNew = { merged: false, conflictsWithBase: false, files: 1, added: 1 };
  assert.partialDeepStrictEqual(await marksOf(owner, id), { ...onlyNew, ahead: 1 });
  assert.doesNotMatch((await world.pond(["diff", id])).stdout, /a\.txt/);
  await owner.call("ship.update", { id });
  assert.equal(world.git(tree, "diff", "--name-only", "main"), "b.txt");
  assert.partialDeepStrictEqual(await marksOf(owner, id), onlyNew);
  assert.deepEqual(owner.agent(id).warnings, []);
});

worldTest("agents are marked only while their changes really conflict", plain, async (world) => {
  const text = (first, last) => `${first}\n${"same\n".repeat(20)}${last}\n`;
  world.commit(world.repo, { "a.txt": text("a", "z") });
  const { owner, id, tree } = await ownedAgent(world);
  const other = await owner.call("agent.new", { repo: world.repo });
  const objects = () => world.git(world.repo, "count-objects");
  world.commit(tree, { "a.txt": text("ours", "z") });
  const before = objects();
  world.write(`${other.worktree}/a.txt`, text("a", "theirs"));
  assert.deepEqual((await marksOf(owner, id)).conflictsWith, []);
  world.write(`${other.worktree}/a.txt`, text("theirs", "z"));
  assert.deepEqual((await marksOf(owner, id)).conflictsWith, [other.id]);
  assert.deepEqual((await marksOf(owner, other.id)).conflictsWith, [id]);
  assert.equal(objects(), before);
  await granted(owner, "ship.merge", { id });
  assert.equal((await marksOf(owner, other.id)).conflictsWithBase, true);
  await owner.call("agent.archive", { id: other.id });
  assert.deepEqual((await marksOf(owner, id)).conflictsWith, []);

  // A filter of the user's own holds up this repository's scan, and no other's.
  const elsewhere = await owner.call("agent.new", { repo: world.makeRepo("code/other") });
  world.write(`${elsewhere.worktree}/README.md`, "edited\n");
  const [hold, held] = [world.write(`${world.folder}/hold`, ""), `${world.folder}/held`];
  const filter = `touch ${held}; while [ -e ${hold} ]; do sleep 0.05; done; cat`;
  world.git(world.home, "config", "--global", "filter.slow.clean", filter);
  world.write(`${tree}/.gitattributes`, "a.txt filter=slow\n");
  world.write(`${tree}/a.txt`, "edited\n");
  let isDone = false;
  const slow = owner.call("marks.refresh", { id }).then(() => isDone = true);
  await eventually(() => existsSync(held));
  assert.equal((await marksOf(owner, elsewhere.id, { only: true })).files, 1);
  assert.ok(!isDone);
  Deno.removeSync(hold);
  await slow;
});

worldTest(
  "a merge gives git's own result, and waits for a rebase or bisect",
  plain,
  async (world, t) => {
    const { repo } = world;
    const cfg = (db, last) => `db=${db}\n${"same\n".repeat(9)}${last}\n`;
    world.git(repo, "branch", "bare");
    world.commit(repo, { ".gitattributes": "cfg merge=ours\n", "cfg": cfg("prod", 0) });
    world.git(repo, "config", "merge.ours.driver", "true");
    const { owner, id, tree } = await ownedAgent(world);
    const merge = () => granted(owner, "ship.merge", { id });

    for (const [round, branch] of ["main", "bare"].entries()) {
      await t.step(`merge=ours holds while the checkout is on ${branch}`, async () => {
        world.commit(tree, { cfg: cfg(`dev${round}`, 0) });
        world.commit(repo, { cfg: cfg("prod", round + 1) });
        world.git(repo, "switch", "--quiet", branch);
        await merge();
        assert.equal(`${world.git(repo, "show", "main:cfg")}\n`, cfg("prod", round + 1));
        world.git(repo, "switch", "--quiet", "main");
      });
    }

    await t.step(
      "a driver that is not allowed gives a conflict, and an allowed one runs",
      async () => {
        world.git(repo, "config", "merge.ours.driver", "echo by the driver >%A");
        world.commit(tree, { cfg: cfg("test", 0) });
        world.commit(repo, { cfg: cfg("prod", 3) });
        const refused = assert.rejects(owner.call("ship.update", { id }), {
          code: "merge-conflict",
        });
        await owner.answer(null);
        await refused;
        await granted(owner, "ship.update", { id });
        assert.equal(Deno.readTextFileSync(`${tree}/cfg`), "by the driver\n");
      },
    );

    const other = `${world.home}/other`;
    for (
      const [folder, start, end] of [
        [repo, "rebase --exec false HEAD~2", "rebase --abort"],
        [other, "bisect start HEAD HEAD~3", "bisect reset"],
      ]
    ) {
      await t.step(start, async () => {
        if (folder === other) {
          world.git(repo, "switch", "--quiet", "bare");
          world.git(repo, "worktree", "add", "--quiet", other, "main");
        }
        const before = world.git(repo, "rev-parse", "main");
        await run("/bin/sh", ["-c", `git ${start} || true`], { cwd: folder, env: world.env });
        await assert.rejects(merge(), { code: "branch-busy" });
        world.git(folder, ...end.split(" "));
        assert.equal(world.git(repo, "rev-parse", "main"), before);
      });
    }
  },
);

worldTest(
  "a commit holds what was previewed, and shows what changed in its hooks",
  plain,
  async (world, t) => {
    const { repo } = world;
    const ran = `${world.folder}/ran`;
    const hook = (text) =>
      world.write(`${repo}/.git/hooks/pre-commit`, `#!/bin/sh\n${text}\n`, 0o755);
    const CHANGED = "New, changed or gone since you last ran them from Pond";
    world.commit(repo, { "check.sh": "true\n", "local.cfg": "a\n", "was-a-file": "" });
    const { owner, id, tree } = await ownedAgent(world);
    const request = { id, message: "Change" };
    async function commit() {
      world.write(`${tree}/a.txt`, crypto.randomUUID());
      return facts((await granted(owner, "ship.commit", request)).sheet);
    }

    await t.step("no later edit, hidden edit or program of a repository inside", async () => {
      const inner = world.makeRepo("inner", {
        files: { "a": "a", ".gitattributes": "a filter=x" },
      });
      Deno.renameSync(inner, `${tree}/inner`);
      world.commit(tree, {});
      world.git(tree, "update-index", "--skip-worktree", "local.cfg");
      world.git(`${tree}/inner`, "config", "core.fsmonitor", `touch ${ran} #`);
      world.git(`${tree}/inner`, "config", "filter.x.clean", `touch ${ran}; cat`);
      Deno.removeSync(`${tree}/was-a-file`);
      for (const path of ["inner/a", "local.cfg", "a.txt", "was-a-file/b"]) {
        world.write(`${tree}/${path}`, "1");
      }
      const committed = owner.call("ship.commit", request);
      assert.equal(facts(await owner.nextSheet()).Files, "a.txt\nwas-a-file\nwas-a-file/b");
      for (const path of ["a.txt", "late.txt"]) world.write(`${tree}/${path}`, "2");
      await owner.answer("commit");
      await committed;
      assert.ok(!existsSync(ran));
      assert.equal(world.git(tree, "show", "HEAD:a.txt"), "1");
      assert.equal(
        world.git(tree, "status", "--short", "--ignore-submodules"),
        " M a.txt\n?? late.txt",
      );
      world.git(tree, "add", "--all");
      assert.ok(existsSync(ran), "the control: git add runs them");
    });

    await t.step("a hook, and the script that it runs", async () => {
      hook("sh ./check.sh");
      assert.equal((await commit())[CHANGED], ".git/hooks/pre-commit\ncheck.sh");
      assert.equal((await commit())[CHANGED], undefined);
      world.write(`${tree}/check.sh`, ": edited\n");
      assert.match((await commit()).Change, /^-true\n\+: edited$/m);

      world.write(`${tree}/a.txt`, "again");
      const refused = assert.rejects(owner.call("ship.commit", request), {
        code: "changed-meanwhile",
      });
      await owner.nextSheet();
      hook("sh ./check.sh; : swapped");
      await owner.answer("commit");
      await refused;
      assert.match((await commit()).Change, /^\+.*swapped$/m);
    });

    await t.step("hooks in an ignored folder run, or the sheet says why not", async () => {
      world.git(repo, "config", "core.hooksPath", ".husky/_");
      assert.match(
        (await commit())["Hooks that will not run"],
        /\.husky\/_, which this worktree lacks/,
      );
      world.write(`${repo}/.husky/_/.gitignore`, "*");
      world.write(`${repo}/.husky/_/pre-commit`, '#!/bin/sh\nsh "${0%/_/*}/pre-commit"\n', 0o755);
      world.write(`${tree}/.husky/pre-commit`, `touch ${ran}-husky\n`);
      assert.partialDeepStrictEqual(await commit(), { Files: ".husky/pre-commit\na.txt" });
      assert.ok(existsSync(`${ran}-husky`));
      const { worktree } = await owner.call("agent.new", { repo });
      assert.ok(existsSync(`${worktree}/.husky/_/pre-commit`));
    });
  },
);

worldTest(
  "hooks get what direnv gives the checkout, and a skipped one is named",
  plain,
  async (world) => {
    const { repo } = world;
    world.env.PATH += ":/opt/homebrew/bin:/usr/local/bin";
    world.write(".config/direnv/direnv.toml", '[whitelist]\nprefix = ["/"]\n');
    world.write(`${repo}/bin/tool`, '#!/bin/sh\necho "$TOKEN" >>"$HOME/ran"\n', 0o755);
    world.commit(repo, { ".envrc": "export TOKEN=mine GIT_DIR=/nowhere; PATH_add bin\n" });
    addRemote(world);
    for (const name of ["pre-commit", "pre-push", "commit-msg"]) {
      world.write(
        `${repo}/.git/hooks/${name}`,
        "#!/bin/sh\ntool\n",
        name === "commit-msg" ? 0o644 : 0o755,
      );
    }
    const { owner, id, tree } = await ownedAgent(world);
    world.write(`${tree}/a.txt`, "a\n");
    const shown = facts((await granted(owner, "ship.commit", { id, message: "Add" })).sheet);
    assert.match(shown["Hooks that will not run"], /^commit-msg: it is not executable/);
    assert.match(shown["New, changed or gone since you last ran them from Pond"], /bin\/tool/);
    await granted(owner, "ship.push", { id, title: "Add", body: "" });
    assert.equal(Deno.readTextFileSync(`${world.home}/ran`), "mine\nmine\n");
  },
);
