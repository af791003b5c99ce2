/** A repository whose git configuration names programs of its own. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Git } from "../lib/core/git/git.ts";
import { addRemote, commitElsewhere } from "./support/github.ts";
import { facts, granted, marksOf, ownedAgent, plain } from "./support/work.ts";
import { quote, worldTest } from "./support/world.ts";

const read = Deno.readTextFileSync;

worldTest("an unlocked git-crypt repository works after one sheet", plain, async (world) => {
  const { repo } = world;
  // Where Homebrew puts git-crypt.
  world.env.PATH += ":/opt/homebrew/bin:/usr/local/bin";
  world.git(repo, "crypt", "init");
  world.commit(repo, {
    ".gitattributes": "*.key filter=git-crypt\n.envrc filter=git-crypt\n",
    "a.key": "one\n",
    ".envrc": "export A=1\n",
  });
  const refused = await world.failure(["new"]);
  assert.deepEqual([refused.exit, /filter of its own, git-crypt\./.test(refused.message)], [
    3,
    true,
  ]);
  assert.doesNotMatch(world.git(repo, "branch"), /pond/);
  await world.json(["daemon", "stop"]);

  const owner = await world.owner();
  const second = owner.call("agent.new", { repo });
  const { sheet, result: { id, worktree: tree } } = await granted(owner, "agent.new", { repo });
  await second;
  assert.match(facts(sheet).Programs, /filter\.git-crypt\.smudge = .*git-crypt"? smudge/);
  assert.deepEqual([read(`${tree}/a.key`), world.git(tree, "status", "--short")], ["one\n", ""]);

  world.write(`${tree}/a.key`, "two\n");
  Deno.utimeSync(`${tree}/.envrc`, 1, 1);
  assert.equal((await marksOf(owner, id)).uncommitted, 1);
  await granted(owner, "ship.commit", { id, message: "Change the key" });
  assert.match(world.git(tree, "cat-file", "blob", "HEAD:a.key"), /^\0GITCRYPT/);
  world.commit(repo, { "b.key": "three\n" });
  await granted(owner, "ship.merge", { id });
  assert.deepEqual([read(`${repo}/a.key`), world.git(repo, "status", "--short")], ["two\n", ""]);
  await owner.call("ship.update", { id });

  await owner.call("agent.archive", { id });
  await owner.call("agent.restore", { id });
  assert.deepEqual([read(`${tree}/b.key`), world.git(tree, "status", "--short")], ["three\n", ""]);

  // Any change takes the answer back, and a no leaves the owner's checkout alone.
  world.commit(tree, { "a.key": "four\n" });
  world.git(repo, "config", "filter.git-crypt.smudge", "git-crypt  smudge");
  const denied = assert.rejects(owner.call("ship.merge", { id }), { code: "denied" });
  assert.ok(facts(await owner.answer(null)).Programs);
  await denied;
  assert.equal(read(`${repo}/a.key`), "two\n");
});

worldTest(
  "a filter that comes later decodes the files, and its script is part of the answer",
  plain,
  async (world) => {
    const { repo } = world;
    world.commit(repo, {
      ".gitattributes": "*.key filter=code\n",
      "a.key": `${btoa("secret\n")}\n`,
      "encode.sh": "base64\n",
    });
    const { owner, id, tree } = await ownedAgent(world);
    world.git(repo, "config", "filter.code.clean", "sh ./encode.sh");
    world.git(repo, "config", "filter.code.smudge", "base64 -d");
    world.write(`${tree}/b.key`, "other\n");
    const committed = owner.call("ship.commit", { id, message: "Add a key" });
    assert.match(JSON.stringify(await owner.answer("allow")), /Scripts[^}]*encode\.sh/);
    assert.equal(facts(await owner.answer("commit")).Files, "b.key");
    await committed;
    assert.equal(read(`${tree}/a.key`), "secret\n");
    assert.equal(atob(world.git(tree, "show", "HEAD:b.key")), "other\n");

    const ran = `${world.folder}/ran`;
    world.write(`${tree}/encode.sh`, `touch ${ran}; base64\n`);
    world.write(`${tree}/b.key`, "again\n");
    await marksOf(owner, id);
    assert.ok(!existsSync(ran));
  },
);

worldTest("the repository's own ssh command fetches once it is allowed", plain, async (world) => {
  const bare = addRemote(world);
  const ssh = world.write("ssh", `#!/bin/sh\nfor last; do :; done; exec sh -c "$last"\n`, 0o755);
  world.git(world.repo, "config", "core.sshCommand", quote(ssh));
  world.git(world.repo, "remote", "set-url", "origin", `ssh://second.invalid${bare}`);
  const commit = commitElsewhere(world, bare, { files: { "b.txt": "b\n" } });
  const owner = await world.owner();
  const { result } = await granted(owner, "agent.new", { repo: world.repo });
  assert.deepEqual([world.git(result.worktree, "rev-parse", "HEAD"), result.warnings], [
    commit,
    [],
  ]);
});

worldTest(
  "a hook in the configuration is listed, and runs only on commit",
  plain,
  async (world) => {
    const ran = `${world.folder}/ran`;
    world.git(world.repo, "config", "hook.x.y.command", `touch ${ran} #`);
    for (
      const event of ["post-checkout", "post-index-change", "reference-transaction", "pre-commit"]
    ) {
      world.git(world.repo, "config", "--add", "hook.x.y.event", event);
    }
    // Git before 2.54 ignores such hooks, so there only this shows that they are off.
    const git = await Git.at(world.repo, world.env);
    assert.equal(await git.text(["config", "hook.x.y.enabled"]), "false");

    const { owner, id, tree } = await ownedAgent(world);
    world.write(`${tree}/a.txt`, "a\n");
    await marksOf(owner, id);
    await owner.call("agent.archive", { id });
    await owner.call("agent.restore", { id });
    const committed = owner.call("ship.commit", { id, message: "Add" });
    assert.match(JSON.stringify(await owner.nextSheet()), /pre-commit: touch/);
    assert.ok(!existsSync(ran));
    await owner.answer("commit");
    await committed;
    const [major, minor] = world.git(tree, "version").match(/\d+/g).map(Number);
    assert.equal(existsSync(ran), major > 2 || minor >= 54);
  },
);

worldTest("nothing is shipped in plain text once git-crypt is locked", plain, async (world) => {
  const { repo } = world;
  world.env.PATH += ":/opt/homebrew/bin:/usr/local/bin";
  const key = `${world.folder}/key`;
  world.git(repo, "crypt", "init");
  world.git(repo, "crypt", "export-key", key);
  world.commit(repo, { ".gitattributes": "*.key filter=git-crypt\n", "é.key": "one\n" });
  addRemote(world);
  const owner = await world.owner();
  const { result: { id, worktree: tree } } = await granted(owner, "agent.new", { repo });
  const commit = { id, message: "Work" };
  const push = { id, title: "Work", body: "" };
  world.git(repo, "crypt", "lock");
  Deno.utimeSync(`${tree}/é.key`, 1, 1);
  world.write(`${tree}/a.txt`, "a\n");
  await assert.rejects(granted(owner, "ship.commit", commit), {
    code: "filter-missing",
    message: /plain text.*git-crypt unlock/,
  });

  // The agent's own git stores it, and a later commit hides that.
  world.commit(tree, { "new.key": "two\n" });
  const leak = world.git(tree, "rev-parse", "--short=12", "HEAD");
  world.git(repo, "crypt", "unlock", key);
  Deno.utimeSync(`${tree}/new.key`, 1, 1);
  await granted(owner, "ship.commit", commit);
  const exposed = { code: "plain-text-commit", message: new RegExp(leak) };
  await assert.rejects(granted(owner, "ship.push", push), exposed);
  await assert.rejects(granted(owner, "ship.merge", { id }), exposed);

  world.git(tree, "reset", `${leak}^`);
  await granted(owner, "ship.commit", commit);
  assert.match(world.git(tree, "cat-file", "blob", "HEAD:new.key"), /^\0GITCRYPT/);

  // What arrives while it is locked is decoded afterwards, and not encrypted twice.
  world.commit(repo, { "late.key": "three\n" });
  world.git(repo, "crypt", "lock");
  await owner.call("ship.update", { id });
  await granted(owner, "ship.push", push);
  world.git(repo, "crypt", "unlock", key);
  await assert.rejects(granted(owner, "ship.commit", commit), { code: "nothing-to-commit" });
  assert.equal(read(`${tree}/late.key`), "three\n");
});

worldTest(
  "a filter that is gone stops a commit, and one never set up is named",
  plain,
  async (world) => {
    const { repo } = world;
    const inner = `${world.folder}/inner`;
    world.git(world.folder, "clone", "--quiet", repo, inner);
    world.git(repo, "-c", "protocol.file.allow=always", "submodule", "add", inner, "sub");
    world.git(`${repo}/sub`, "config", "filter.other.clean", "cat");
    world.git(repo, "config", "filter.code.clean", "base64");
    world.git(repo, "config", "filter.code.smudge", "base64 -d");
    world.commit(repo, {
      ".gitattributes": "*.key filter=code\n*.bin filter=big\n",
      "a.key": "one\n",
      "old.bin": "version https://git-lfs.github.com/spec/v1\n",
    });
    const owner = await world.owner();
    const { result: { id, worktree: tree, warnings } } = await granted(owner, "agent.new", {
      repo,
    });
    assert.match(warnings.join(), /submodule .?sub.? has a git filter/);
    const commit = () => granted(owner, "ship.commit", { id, message: "Work" });
    world.write(`${tree}/new.bin`, "large\n");
    assert.match(
      JSON.stringify((await commit()).sheet),
      /without the git filter[^}]*new\.bin \(big\)/,
    );
    world.write(`${tree}/old.bin`, "large\n");
    await assert.rejects(commit(), { code: "filter-missing" });
    world.git(tree, "checkout", "old.bin");
    world.git(repo, "config", "--remove-section", "filter.code");
    world.write(`${tree}/b.key`, "two\n");
    await assert.rejects(commit(), { code: "filter-missing", message: /filter, code\./ });
  },
);
