/** The commit's form, its hooks' terminal, and commit and push in one. */
import assert from "node:assert/strict";
import { addRemote } from "./support/github.ts";
import { facts, granted, marksOf, ownedAgent, plain, queued } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

worldTest("committing and pushing", { ...plain, env: { JAVA_HOME: "/jdk" } }, async (world, t) => {
  const { repo } = world;
  world.commit(repo, { "part.txt": "0\n", "gone.txt": "0\n", "both.txt": "0\n" });
  const bare = addRemote(world);
  const { owner, id, tree, agent: { branch } } = await ownedAgent(world);
  await owner.call("agent.stop", { id });
  const git = (...args) => world.git(tree, ...args);
  const write = (path, text = crypto.randomUUID()) => world.write(`${tree}/${path}`, text);
  const commit = (filled) => granted(owner, "ship.commit", { id, message: "Work" }, filled);
  const hook = (name, code, folder = `${repo}/.git`) => {
    const path = world.write(`${folder}/hooks/${name}`, `#!/bin/sh\n${code}\n`, 0o755);
    return { [Symbol.dispose]: () => Deno.removeSync(path) };
  };
  const gitTab = async () =>
    (await owner.call("state.watch")).agents[0].terminals.find(({ kind }) => kind === "git");
  const sentOutput = async () => {
    await owner.call("ship.sendOutput", { id });
    return queued(owner, id);
  };

  await t.step("a failing hook speaks for itself, and the index is as before", async () => {
    write("part.txt", "1\n");
    git("add", "part.txt");
    write("part.txt", "2\n");
    write("new é.txt");
    const before = git("ls-files", "--stage");
    const says = "FAIL src/filter.test.js failed; API_URL needs to be set; Permission denied";
    using _ = hook("pre-commit", `echo '${says}' >&2; echo 'vitest: not found @x'; exit 1`);
    await assert.rejects(commit(), { code: "hook-failed", message: /The pre-commit hook failed/ });
    assert.equal(git("ls-files", "--stage"), before);
    assert.ok((await sentOutput()).endsWith(`> ${says}\n> vitest: not found \\@x`));
    for (const [path, text] of world.files(world.pondHome)) {
      assert.ok(!text.includes("vitest"), path);
    }
  });

  await t.step("files are left out, and stay staged as they were", async () => {
    Deno.removeSync(`${tree}/gone.txt`);
    write("kept.txt");
    const leftOut = ["part.txt", "new é.txt", "gone.txt"];
    await assert.rejects(commit({ leftOut: [...leftOut, "kept.txt"] }), { code: "all-left-out" });
    await commit({ leftOut, texts: { subject: "Keep one", body: "# Why" } });
    assert.equal(git("show", "--name-only", "--format=%B"), "Keep one\n\n# Why\n\n\nkept.txt");
    assert.equal(
      git("-c", "core.quotePath=false", "status", "--short"),
      ' D gone.txt\nMM part.txt\n?? "new é.txt"',
    );
    assert.deepEqual([git("show", ":part.txt"), await gitTab()], ["1", undefined]);
  });

  await t.step("text that cannot be used leaves the sheet open", async () => {
    const reply = owner.call("ship.commit", { id });
    const { id: sheet, form } = await owner.nextSheet();
    assert.deepEqual(form.unticked, ["gone.txt", "new é.txt", "part.txt"]);
    await assert.rejects(
      owner.call("sheet.answer", { id: sheet, grant: "commit" }),
      /subject is empty/,
    );
    await owner.answer("commit", { texts: { subject: "The rest" } });
    await reply;
    assert.equal(git("status", "--short"), "");
  });

  await t.step("hooks get the login's variables and locale, and may leave a job", async () => {
    const [seen, job] = [`${world.folder}/seen`, `${world.folder}/job`];
    using _ = hook(
      "pre-commit",
      `echo "$JAVA_HOME \${LC_ALL:-$LANG} $(git config core.hooksPath)" >${seen}`,
    );
    using __ = hook("post-commit", `sleep 600 & echo $! >${job}`);
    write("a.txt");
    await commit();
    Deno.kill(Number(Deno.readTextFileSync(job)));
    assert.equal(Deno.readTextFileSync(seen), "/jdk C.UTF-8 \n");
    assert.equal(await gitTab(), undefined);
  });

  await t.step("Ctrl-C in the hooks' tab stops the commit", async () => {
    using _ = hook("pre-commit", "echo Testing; sleep 600");
    write("a.txt");
    const stopped = assert.rejects(commit(), { code: "hooks-stopped" });
    const terminal = await owner.terminal(id, "git");
    await owner.sees(terminal, /Testing/);
    await owner.type(terminal, "\x03");
    await stopped;
    assert.equal(git("status", "--short"), " M a.txt");
  });

  await t.step("a conflict that is resolved gives the merge commit", async () => {
    world.commit(tree, { "both.txt": "ours\n" });
    const theirs = world.commit(repo, { "both.txt": "theirs\n", "theirs.txt": "" });
    assert.throws(() => git("merge", "main"));
    await assert.rejects(commit(), { code: "conflict-markers" });
    write("both.txt", "ours and theirs\n");
    write("stray.txt");
    assert.equal((await marksOf(owner, id)).isMerging, true);
    await owner.call("ship.draft", { id, texts: { subject: "Merge" } });
    await granted(owner, "ship.commit", { id }, { leftOut: ["stray.txt", "theirs.txt"] });
    assert.equal(git("rev-parse", "HEAD^2"), theirs);
    assert.equal(git("show", "HEAD:both.txt", "HEAD:theirs.txt"), "ours and theirs");
    assert.equal(git("status", "--short"), "?? stray.txt");
  });

  await t.step("a remote's reason shows in a tab, and `git push` then works", async () => {
    const push = () => granted(owner, "ship.push", { id });
    for (
      const [says, code] of [
        ["GH013: Push cannot contain secrets, path: src/tax.js:3", "push-secret"],
        ["Permission denied (policy): https://me:hunter2@host/x not found", "push-declined"],
      ]
    ) {
      using _ = hook("pre-receive", `echo '${says}'; exit 1`, bare);
      await assert.rejects(push(), { code });
      assert.ok((await sentOutput()).includes(`> remote: ${says.replace("me:hunter2@", "")}`));
    }
    git("push", "--quiet");
    assert.equal(world.git(bare, "rev-parse", branch), git("rev-parse", "HEAD"));
  });

  await t.step("one click commits and pushes, unless a hook changes the commit", async () => {
    const texts = { subject: "Both" };
    const { sheet } = await granted(owner, "ship.commitAndPush", { id }, { texts });
    assert.partialDeepStrictEqual(facts(sheet), {
      Remote: "origin",
      Branch: branch,
      Files: "stray.txt",
    });
    const shown = git("rev-parse", "HEAD");
    assert.equal(world.git(bare, "log", "-1", "--format=%H %s", branch), `${shown} Both`);

    using _ = hook("pre-commit", "touch unseen.txt; git add unseen.txt");
    write("a.txt");
    const reply = owner.call("ship.commitAndPush", { id });
    await owner.answer("commit", { texts });
    assert.equal(facts(await owner.nextSheet()).Commit, git("rev-parse", "HEAD"));
    await Promise.all([assert.rejects(reply, /The commit was made/), owner.answer(null)]);
    assert.equal(world.git(bare, "rev-parse", branch), shown);
    assert.equal(git("status", "--short"), "");
  });

  await t.step(
    "a hook's output that the daemon's end takes from the queue is told of",
    async () => {
      await world.json(["daemon", "stop"]);
      const { warnings } = await world.json(["resume", id, "--no-repo-settings"]);
      assert.match(warnings.join(), /A hook's output was still in its queue/);
    },
  );
});
