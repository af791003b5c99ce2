import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import * as fc from "fast-check";
import { Git } from "../../lib/core/git/git.ts";
import { othersCommits } from "../../lib/core/git/provenance.ts";
import { entriesOf, privateConfig } from "../../lib/features/contained/git/config.ts";
import { backEndTest, sceneTest, SECRET } from "../sandbox/support.ts";
import { eventually } from "../support/waiting.ts";
import { quote } from "../support/world.ts";
import { assertSound, containedIn } from "./git_scene.ts";

const commit = (name) => `echo ${name} >${name} && git add ${name} && git commit -qm ${name}`;

backEndTest("git works inside, and both sides follow", async (scene, backEnd, t) => {
  const { repo, project } = scene;
  const outside = (...args) => scene.git(project, ...args);
  const subjects = (branch = "task") => scene.git(repo, "log", "--format=%s", branch).split("\n");
  scene.write(".config/git/ignore", "*.private\n");
  // As lint-staged does, it looks for the repository anew.
  const hook = "#!/bin/sh\nunset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE\ngit config hook.ran yes\n";
  scene.write(`${repo}/.git/hooks/post-commit`, hook, 0o755);
  const { git, runs, tries, settles, warnings } = await containedIn(scene, backEnd);
  Deno.removeSync(`${repo}/.git/hooks/post-commit`);

  await t.step("its commits and what it stages arrive, as made on this computer", async () => {
    await runs(`${commit("one")}; mkdir sub; cd sub; ${commit("two")}; cd ..
      echo 3 >three; touch a.private; git -C sub add --all`);
    await settles();
    assert.deepEqual(subjects(), ["two", "one", "Start"]);
    assert.equal(outside("status", "--porcelain"), "A  three");
    assert.equal(outside("log", "-1", "--format=%ae"), "test@example.invalid");
    assert.equal(await othersCommits(await Git.at(repo, scene.login), ["task"], ["main"]), null);
    assert.equal(await runs("git config hook.ran"), "yes");
  });

  await t.step("a repository that it makes elsewhere is its own", async () => {
    const made = `cd "$TMPDIR"; git init -q other; cd other; git rev-parse --absolute-git-dir`;
    assert.match(await runs(made), /other\/\.git$/);
  });

  await t.step("a commit and a rename outside arrive inside", async () => {
    outside("commit", "--quiet", "--message", "three");
    outside("branch", "--move", "task/renamed");
    await settles();
    const seen = await runs(
      "git status --porcelain -b; git log -1 --format=%s; git branch -l task",
    );
    assert.equal(seen, "## task/renamed\nthree");
    await runs(commit("four"));
    outside("branch", "--move", "task");
    await settles();
    assert.equal(subjects()[0], "four");
  });

  await t.step("it sees its base move, and Pond waits for its rebase", async () => {
    scene.commit(repo, { one: "other\n" }, "Base");
    await settles();
    assert.match((await tries("git rebase main")).out, /CONFLICT/);
    assert.equal((await git.settle()).failure.code, "contained-git-busy");
    await runs("echo both >one; git add one; git rebase --continue; git gc -q");
    scene.commit(repo, { more: "" }, "More");
    await settles();
    await runs("git merge -q main");
    await settles();
    assert.equal(outside("rev-parse", "HEAD^2"), scene.git(repo, "rev-parse", "main"));
    assert.deepEqual(subjects("task^"), ["four", "three", "two", "one", "Base", "Start"]);
    assert.equal(outside("status", "--porcelain"), "");
  });

  await t.step("when both sides have committed, neither loses a commit", async () => {
    await runs(commit("inner"));
    outside("commit", "--quiet", "--allow-empty", "--message", "outer");
    await settles();
    assert.equal(await runs("git log -1 --format=%s; git status --porcelain"), "outer\n?? inner");
    assert.equal(subjects([...warnings].join().match(/task-contained-\w+/)[0])[0], "inner");
  });

  await t.step("it is told that it has one branch, and its owner when it leaves that", async () => {
    assert.match((await tries("git checkout -b side")).err, /works on its own branch alone/);
    assert.match((await tries("git branch -m side")).err, /works on its own branch alone/);
    await runs("git switch -q --detach main");
    await settles();
    assert.match([...warnings].join(), /has left its branch/);
    assert.equal(subjects()[0], "outer");
    await runs("git switch -q task");
    await settles();
    assert.doesNotMatch([...warnings].join(), /has left its branch/);
  });

  await t.step("after a time uncontained, it starts from what the user has", async () => {
    await git.retire();
    outside("reset", "--quiet", "--hard", "main");
    const again = await containedIn(scene, backEnd, { watches: true });
    assert.equal(await again.runs("git log -1 --format=%s; git diff --stat HEAD"), "More");
    await again.runs(commit("unasked"));
    await eventually(() => subjects()[0] === "unasked");
    scene.git(repo, "commit", "--quiet", "--allow-empty", "--message", "Newest");
    await eventually(async () => await again.runs("git log -1 --format=%s main") === "Newest");
    await again.git.close();
  });
  assertSound(scene);
});

backEndTest("nothing in the private git folder is trusted", async (scene, backEnd, t) => {
  const { repo, project } = scene;
  const [ran, victim] = [`${scene.folder}/ran`, scene.write("victim/task", "kept\n")];
  const trap = quote(`touch ${ran}; false`);
  const other = scene.makeRepo("code/other", { files: { secret: SECRET } });
  const refs = () => scene.git(repo, "for-each-ref");
  const { git, runs, settles } = await containedIn(scene, backEnd);
  const own = `own=${quote(git.layout.repository)}`;
  const point = (id) => `${own}; echo ${id} >"$own/refs/heads/task"`;
  const start = refs();

  await t.step(
    "a commit that is broken, or has another repository's files, is kept out",
    async () => {
      const literal = (type) => `git hash-object -w --literally -t ${type} --stdin`;
      const bad = [
        `$(git commit-tree -m bad $(printf '100644 .git\\0aaaaaaaaaaaaaaaaaaaa' | ${
          literal("tree")
        }))`,
        `$(printf 'tree %s\\nauthor nobody\\ncommitter nobody\\n\\nbad\\n' $(git write-tree) | ${
          literal("commit")
        })`,
        `$(git commit-tree -m bad $(printf '100644 blob %s\\tfile\\n' ${
          scene.git(other, "rev-parse", "HEAD:secret")
        } | git mktree --missing))`,
      ];
      await runs(`${own}; echo ${quote(`${other}/.git/objects`)} >>"$own/objects/info/alternates"`);
      for (const id of bad) {
        await runs(`id=${id}; ${point("$id")}`);
        assert.equal((await git.settle()).failure.code, "contained-git-unsound");
        assert.equal(refs(), start);
      }
      await runs("git reset -q main");
      await settles();
    },
  );

  await t.step(
    "its configuration and hooks run nowhere else, and other refs stay in it",
    async () => {
      await runs(`${own}; ${commit("one")}
      rm "$own/hooks/reference-transaction"; git branch -f main; git tag v1
      git config core.fsmonitor ${trap}; git config uploadpack.packObjectsHook ${trap}`);
      await settles();
      assert.equal(scene.git(repo, "log", "-1", "--format=%s", "task"), "one");
      assert.deepEqual(refs().split("\n").slice(0, -1), start.split("\n").slice(0, -1));
    },
  );

  await t.step("a repository that it puts at a submodule's place is not entered", async () => {
    await runs(`git config --unset core.fsmonitor; git init -q inner
      git -C inner -c user.name=A -c user.email=a@example.invalid commit -q --allow-empty -m inner
      git add inner 2>/dev/null; git commit -qm link; git -C inner config core.fsmonitor ${trap}`);
    await settles();
    assert.equal(scene.git(project, "status", "--porcelain"), "");
    assert.equal(scene.git(project, "diff", "HEAD"), "");
  });

  await t.step("its links lead nowhere, and a wrecked folder is mended", async () => {
    await runs(`${own}; rm -rf inner; mkdir inner; cd "$own"; rm -rf refs/heads index logs objects
      ln -s ${quote(`${scene.home}/victim`)} refs/heads; ln -s ${quote(victim)} index
      mkfifo logs; echo junk >HEAD; echo '[' >config; echo junk >packed-refs`);
    await settles();
    assert.equal(Deno.readTextFileSync(victim), "kept\n");
    assert.equal(await runs("git log -1 --format=%s; git status --porcelain"), "link");
  });

  await t.step("the worktree's .git file stays, or is put back", async () => {
    await runs(
      `rm .git && git init -q . && git --git-dir=.git config core.fsmonitor ${trap} || true`,
    );
    await settles();
    assert.equal(scene.git(project, "log", "-1", "--format=%s"), "link");
    scene.git(project, "status");
  });
  assert.ok(!existsSync(ran));
  assertSound(scene);
});

backEndTest("large files, submodules and a sparse checkout", async (scene, backEnd) => {
  const { repo, project } = scene;
  scene.git(repo, "lfs", "install", "--skip-repo");
  scene.addSubmodule(repo, scene.makeRepo("code/library"), "library");
  const files = { ".gitattributes": "*.bin filter=lfs -text\n", "old.bin": "old", "far/a": "" };
  scene.commit(repo, files);
  scene.git(project, "merge", "--quiet", "main");
  scene.git(project, "-c", "protocol.file.allow=always", "submodule", "update", "--init");
  scene.git(project, "sparse-checkout", "set", "near");
  scene.commit(repo, { "far/b": "" });
  const { runs, settles, warnings } = await containedIn(scene, backEnd);

  const old = await runs(`rm old.bin; git checkout old.bin; cat old.bin; git merge -q main
    printf new >new.bin; git add new.bin; git commit -qm large; git status --porcelain`);
  assert.equal(old, "old");
  await settles();
  assert.equal(scene.git(project, "status", "--porcelain"), "");
  assert.equal(scene.git(repo, "cat-file", "--filters", "task:new.bin"), "new");
  assert.match([...warnings].join(), /cannot commit in them/);
  assertSound(scene);
});

sceneTest("the private configuration keeps each value, and no credential", async (scene) => {
  const read = (entries) => {
    const file = scene.write("config", privateConfig(entries, []));
    return entriesOf(
      scene.git(scene.home, "config", "--file", file, "-l", "--show-scope", "-z")
        .replaceAll("command\0", "local\0"),
    );
  };
  const text = fc.string({ unit: fc.constantFrom(...'a é"\\#;[]=\t') });
  const entry = fc.tuple(text, fc.option(fc.array(text).map((lines) => lines.join("\n"))));
  const entries = (await fc.sample(entry, { seed: 17, numRuns: 200 }))
    .map(([name, value]) => [`merge.${name}.driver`, value]);
  assert.deepEqual(read(entries).slice(0, entries.length), entries);

  const kept = read([
    ["remote.origin.url", `https://user:${SECRET}@example.invalid/app`],
    ["http.extraheader", SECRET],
    ["filter.crypt.clean", `crypt --password=${SECRET}`],
  ]);
  assert.ok(!kept.join().includes(SECRET));
  assert.ok(kept.some(([key, value]) => key === "filter.crypt.required" && value === "true"));
});
