import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { never } from "./support/scripted_api.ts";
import { ended, eventually } from "./support/waiting.ts";
import { granted } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

const bash = (command) => ({ tool: "Bash", input: { command } });
const script = {
  FIRST: [bash("put one a.txt")],
  SECOND: [bash("put two a.txt"), bash("touch asked.txt")],
  THIRD: [bash("put three late.txt"), never],
};

worldTest("the turns of the real Claude Code", { script }, async (world, t) => {
  world.write(".claude/settings.json", '{"permissions":{"allow":["Bash(put *)"]}}');
  world.write("tools/put", '#!/bin/sh\necho "$1" > "$2"\n', 0o755);
  const owner = await world.owner();
  const { id, worktree } = await world.json(["new", "FIRST"]);
  const terminal = await owner.terminal(id);
  const read = (path, tree = worktree) =>
    existsSync(`${tree}/${path}`) ? Deno.readTextFileSync(`${tree}/${path}`) : null;
  const changedIn = async (turn) =>
    (await world.pond(["diff", id, "--turn", `${turn}`])).stdout.match(/(?<=^\+\+\+ b\/).*/gm);
  const shows = (pattern) => eventually(async () => pattern.test(await world.screen(id)), pattern);
  const lastRequest = () => JSON.stringify(world.api.requests.at(-1).messages);

  await t.step(
    "a turn spans a dialog, and is neither a command nor the owner's edit",
    async () => {
      await world.status(id, "idle");
      await owner.type(terminal, "/rename mine");
      await shows(/rename.*mine/);
      await owner.type(terminal, "\r");
      await shows(/renamed/i);
      await world.status(id, "idle");
      world.write(`${worktree}/owners.txt`, "mine\n");
      await owner.type(terminal, "SECOND");
      await shows(/SECOND/);
      await owner.type(terminal, "\r");
      await owner.status(id, "needs-you");
      await shows(/proceed/);
      assert.equal((await world.failure(["rewind", id, "--turn", "1"])).code, "mid-turn");
      await owner.type(terminal, "\x1b");
      await world.status(id, "idle");
      await eventually(async () => (await world.json(["turns", id])).at(-1).prompt);
      assert.partialDeepStrictEqual(await world.json(["turns", id]), [
        { turn: 1, prompt: "FIRST", files: 1, added: 1, removed: 0 },
        { turn: 2, prompt: "SECOND", files: 1, added: 1, removed: 1 },
      ]);
      assert.deepEqual([await changedIn(1), await changedIn(2)], [["a.txt"], ["a.txt"]]);
      assert.equal((await world.failure(["diff", id, "--turn", "3"])).code, "no-such-turn");
    },
  );

  await t.step("a fork has the files and the conversation of its turn", async () => {
    await owner.call("agent.choose", { id, mode: "plan" });
    const fork = await world.json(["fork", id, "--turn", "1", "Carry on"]);
    assert.deepEqual([fork.mode, fork.warnings], ["plan", []]);
    await world.status(fork.id, "idle");
    assert.deepEqual([read("a.txt", fork.worktree), read("owners.txt", fork.worktree)], [
      "one\n",
      null,
    ]);
    assert.deepEqual(world.api.prompts().map((text) => text.trim()), ["FIRST", "Carry on"]);
    assert.match(lastRequest(), /Done\..*was forked from another agent's/);
    assert.match((await world.pond(["diff", fork.id, "--against", id])).stdout, /^-two\n\+one$/m);
    await world.json(["stop", fork.id]);
  });

  await t.step("a rewind is told with the next prompt, and starts no turn", async () => {
    const requests = world.api.requests.length;
    await world.json(["rewind", id, "--turn", "0"]);
    assert.deepEqual([read("a.txt"), read("owners.txt")], [null, null]);
    await world.json(["rewind", id, "--undo"]);
    assert.deepEqual([read("a.txt"), read("owners.txt")], ["two\n", "mine\n"]);
    await world.json(["rewind", id, "--turn", "2", "--before"]);
    assert.deepEqual([read("a.txt"), read("owners.txt")], ["one\n", "mine\n"]);
    assert.equal(world.api.requests.length, requests);
    await world.json(["send", id, "THIRD"]);
    await eventually(() => read("late.txt"));
    assert.match(lastRequest(), /has rewound the files .* before your turn 2/);
  });

  await t.step("an archive ends the turn and keeps them all, and a delete takes them", async () => {
    await world.json(["archive", id]);
    world.git(world.repo, "gc", "--quiet", "--prune=now");
    assert.deepEqual(await changedIn(3), ["late.txt"]);
    await world.json(["restore", id]);
    await world.json(["rewind", id, "--turn", "2"]);
    assert.deepEqual([read("a.txt"), read("late.txt")], ["two\n", null]);
    const { sheet } = await granted(owner, "agent.delete", { id });
    assert.match(JSON.stringify(sheet), /Kept state 4/);
    assert.equal(world.git(world.repo, "for-each-ref", `refs/pond/turns/${id}`), "");
  });
});

/** It has no hooks, and writes as soon as it can, before it says that it works. */
const hasty = `
echo hasty > first.txt; echo s3cret > key.vault; mkdir -p .claude
echo '{"hooks":{"Stop":[]}}' > .claude/settings.json
printf '\\033]7501;state=working\\033\\\\\\033]7501;state=done\\033\\\\'; exec cat`;

worldTest("checkpoints with no help from the CLI", { claude: hasty }, async (world, t) => {
  const trap = `${world.folder}/trap`;
  world.commit(world.repo, { ".gitattributes": "*.vault filter=vault\n" });
  const smudge = `test -e ${trap} && kill -9 $(cat ${trap}) && rm ${trap} && exit 1; cat`;
  for (const pair of [["clean", "cat"], ["smudge", smudge], ["required", "true"]]) {
    world.git(world.repo, "config", "--global", `filter.vault.${pair[0]}`, pair[1]);
  }
  const remote = `${world.folder}/remote.git`;
  world.git(world.folder, "clone", "--quiet", "--bare", world.repo, remote);
  world.git(world.repo, "remote", "add", "origin", remote);
  const { id, worktree } = await world.json(["new", "Go"]);
  await world.status(id, "idle");

  await t.step("the first edit is in the first turn", async () => {
    assert.equal((await world.json(["turns", id]))[0].files, 3);
  });

  await t.step("a fork's copied settings need the owner, as any other worktree's do", async () => {
    assert.match((await world.failure(["fork", id])).message, /settings differ from the default/);
    assert.equal((await world.json(["list"])).length, 1);
    const { warnings } = await world.json(["fork", id, "--no-repo-settings"]);
    assert.match(warnings.join(), /conversation was not found/);
  });

  await t.step("a daemon that is killed in the middle of a rewind loses nothing", async () => {
    world.write(`${worktree}/first.txt`, "unsaved work\n");
    world.write(`${worktree}/key.vault`, "new secret\n");
    const before = world.files(worktree);
    const shell = world.shell();
    const { pid } = await shell.call("daemon.status");
    world.write(trap, `${pid}`);
    assert.notEqual((await world.pond(["rewind", id, "--turn", "1"])).code, 0);
    await Promise.all([ended(pid), shell.until(() => shell.isClosed)]);
    assert.equal(Deno.readTextFileSync(`${worktree}/first.txt`), "hasty\n");

    await world.json(["resume", id, "--no-repo-settings"]);
    await world.status(id, "idle");
    assert.match((await world.pond(["turns", id])).stderr, /rewind was cut short/);
    await world.json(["rewind", id, "--undo"]);
    assert.deepEqual(world.files(worktree), before);
    assert.equal((await world.pond(["turns", id])).stderr, "");
  });

  await t.step("a push takes no checkpoint along", () => {
    world.git(worktree, "push", "--quiet", "--all", "--follow-tags", "origin");
    assert.doesNotMatch(world.git(remote, "for-each-ref"), /refs\/pond/);
    const blob = world.git(worktree, "hash-object", "first.txt");
    assert.throws(() => world.git(remote, "cat-file", "-e", blob));
  });
});
