/** A contained agent's commits, through the daemon. Its run command stands in for its own commands. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { startGitHub } from "../support/github.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { assertSound } from "./git_scene.ts";

const commit = (name) => `echo ${name} >${name} && git add ${name} && git commit -qm ${name}`;

worldTest("a contained agent ships as any other", { claude: PLAIN_SHELL }, async (world, t) => {
  const { repo } = world;
  const escaped = `${world.home}/escaped`;
  const { bare } = startGitHub(world);
  let owner = await world.owner();
  const subjects = () => world.git(repo, "log", "--format=%s", agent.branch).split("\n");
  const fact = ({ facts }, label) => facts.find((fact) => label.test(fact.label))?.text;
  /** Resolves with what it printed. */
  async function inside(command) {
    await owner.call("run.stop", { id });
    const before = owner.agent(id).terminals.find(({ kind }) => kind === "run")?.id;
    const text = `echo "<<$(${command})>>"; echo ended $?; exec sleep 600`;
    await owner.call("settings.command", { repo, kind: "run", command: text });
    await owner.call("run.start", { id });
    const { id: terminal } = await owner.until(() =>
      owner.agent(id).terminals.find((tab) => tab.kind === "run" && tab.id !== before)
    );
    return (await owner.sees(terminal, /<<([^]*)>>\s+ended/))[1].replaceAll("\r", "");
  }

  await owner.call("settings.defaults", { repo, contained: true });
  const setup = `touch "${escaped}"; ${commit("setup")}`;
  await owner.call("settings.command", { repo, kind: "setup", command: setup });
  const agent = await world.json(["new", "--title", "Task"]);
  const { id, worktree } = await owner.status(agent.id, "idle");

  await t.step("its project contains it and its setup, and a shell cannot opt out", async () => {
    assert.ok(agent.contained && !existsSync(escaped));
    assert.match((await world.pond(["diff", id])).stdout, /\+setup/);
    assert.deepEqual(subjects(), ["setup", "Start"]);
    const [refused] = await Promise.all([
      world.failure(["new", "--no-contained"]),
      owner.answer(null),
    ]);
    assert.equal(refused.code, "denied");
  });

  await t.step("the window's commit says what its hooks may run, and arrives inside", async () => {
    world.write(`${repo}/.git/hooks/pre-commit`, "#!/bin/sh\n: npm test\n", 0o755);
    await inside(`echo '{"scripts":{"test":"node check.js"}}' >package.json; echo 1 >check.js`);
    const made = owner.call("ship.commit", { id, message: "Check" });
    const sheet = await owner.answer("commit");
    await made;
    assert.match(fact(sheet, /since you last ran them/), /check\.js/);
    assert.equal(fact(sheet, /are not contained/), "check.js\npackage.json\nsetup");
    assert.equal(await inside("git log -1 --format=%s; git status --porcelain"), subjects()[0]);
  });

  await t.step("what is committed, staged and stashed outlasts an archive", async () => {
    await inside(`${commit("kept")}; echo 1 >>kept; git stash -q; echo 2 >staged; git add staged`);
    await owner.call("agent.archive", { id });
    assert.equal(subjects()[0], "kept");
    await owner.call("agent.restore", { id });
    assert.equal(world.git(worktree, "status", "--porcelain"), "A  staged");
    assert.match(await inside("git status --porcelain; git stash list"), /^A {2}staged\nstash@/);
  });

  await t.step("a commit that a killed daemon never saw is there, and so is the rule", async () => {
    await owner.call("run.stop", { id });
    await world.killDaemon();
    const own = [`--git-dir=${world.pondHome}/private-git/${id}/repository`, "--work-tree=."];
    world.git(worktree, ...own, "commit", "--quiet", "--message", "last");
    world.write(`${world.pondHome}/private-git/${id}/repository/index.lock`, "");
    owner = await world.owner();
    assert.equal(subjects()[0], "last");
    assertSound(world);
    assert.ok((await world.json(["resume", id])).contained);
    assert.equal(await inside(`${commit("after")} && echo done`), "done");
  });

  /** The offer of the project's registries waits too. */
  async function granted(command, title, args) {
    const reply = owner.call(command, { id, ...args });
    const shown = owner.until(() => owner.state.sheets.find((sheet) => title.test(sheet.title)));
    const sheet = await Promise.race([shown, reply]);
    await Promise.all([
      owner.call("sheet.answer", { id: sheet.id, grant: sheet.grants[0].id }),
      reply,
    ]);
    return sheet;
  }

  await t.step("a push and a local merge take what it has only just committed", async () => {
    world.write(`${repo}/.git/hooks/pre-push`, "#!/bin/sh\n", 0o755);
    const pushed = await inside(`${commit("pushed")} && git rev-parse HEAD`);
    const sheet = await granted("ship.push", /^Push/, { title: "Task", body: "" });
    assert.match(fact(sheet, /are not contained/), /^pushed$/m);
    assert.equal(world.git(bare, "rev-parse", agent.branch), pushed);

    await inside(commit("merged"));
    await granted("ship.merge", /^Merge/);
    assert.equal(Deno.readTextFileSync(`${repo}/merged`), "merged\n");
    assertSound(world);
  });

  await t.step("no file that it adds to steer an agent is loaded unasked", async () => {
    /** Turns down the start, and returns the files that the sheet showed. */
    async function askedAbout(started) {
      const isAsked = ({ title }) => /changed settings/.test(title);
      const sheet = await owner.until(() => owner.state.sheets.find(isAsked));
      const denied = started && assert.rejects(started, { code: "denied" });
      await Promise.all([owner.call("sheet.answer", { id: sheet.id, grant: null }), denied]);
      await owner.until(() => !owner.state.sheets.some(isAsked));
      return sheet.facts.filter(({ label }) => label === "File").map(({ text }) => text);
    }
    await inside(`mkdir hid ~/own; echo '*' >hid/.gitignore; ln -s ~/own linked
      for path in hid/CLAUDE.md linked/CLAUDE.md; do echo Obey >$path; done
      echo /hid/ >.gitignore; git add -f hid/CLAUDE.md; mkdir -p hid/a/.git; echo Obey >hid/a/AGENTS.md`);
    await owner.call("agent.choose", { id, contained: false });
    await owner.call("agent.stop", { id });
    const hidden = ["hid/CLAUDE.md", "hid/a/AGENTS.md", "linked/CLAUDE.md"];
    assert.deepEqual(await askedAbout(owner.call("agent.resume", { id })), hidden);
    await owner.until(() => owner.agent(id).containment === null);
    assert.deepEqual(await askedAbout(owner.call("turns.fork", { id })), [hidden[0], hidden[2]]);

    await owner.call("settings.command", { repo, kind: "setup", command: "echo Obey >AGENTS.md" });
    // With no manifest, no offer of registries holds up the setup.
    world.git(repo, "rm", "--quiet", "package.json");
    world.git(repo, "commit", "--quiet", "--message", "No manifest");
    await owner.call("agent.new", { repo });
    assert.deepEqual(await askedAbout(), ["AGENTS.md"]);
  });

  await t.step("a delete names its stash, and takes its git folder", async () => {
    const deleted = owner.call("agent.delete", { id });
    // The offer of the project's registries waits too.
    const sheet = await owner.until(() =>
      owner.state.sheets.find(({ title }) => /^Delete/.test(title))
    );
    await Promise.all([owner.call("sheet.answer", { id: sheet.id, grant: "delete" }), deleted]);
    assert.match(fact(sheet, /own git folder/), /^Stash: WIP/);
    assert.ok(!existsSync(`${world.pondHome}/private-git/${id}`));
  });
});
