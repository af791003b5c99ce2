import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { eventually } from "./support/waiting.ts";
import { ownedAgent, plain } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

const block = (name) => `function ${name}() {\r\n  return null;\r\n}\r\n`;
const numbered = (count) => Array.from({ length: count }, (_, i) => `line ${i + 1}\r\n`).join("");

worldTest("acting in a review", plain, async (world, t) => {
  world.commit(world.repo, { "a b.txt": numbered(40), "old.txt": numbered(9), "gone.txt": "x\n" });
  const { owner, id, tree } = await ownedAgent(world);
  const write = (path, text) => world.write(`${tree}/${path}`, text);
  const read = (path) => Deno.readTextFileSync(`${tree}/${path}`);
  const watch = (kind = "branch") => owner.call("review.watch", { id, scope: { kind } });
  const paths = async (kind) => (await watch(kind)).files.map(({ path }) => path);
  const seen = async (path) => {
    const { hash } = (await watch()).files.find((file) => file.path === path);
    return { id, path, hash };
  };

  await t.step("a hunk is discarded alone, and comes back beside later work", async () => {
    const edited = numbered(40).replace("line 2\r", "top\r\nand more\r").replace("line 30", "é");
    write("a b.txt", edited);
    const { kept } = await owner.call("review.discard", { ...await seen("a b.txt"), hunk: 1 });
    assert.equal(read("a b.txt"), edited.replace("é", "line 30"));
    write("a b.txt", read("a b.txt").replace("line 15", "later"));
    await owner.call("review.undo", { id, kept });
    assert.equal(read("a b.txt"), edited.replace("line 15", "later"));
  });

  await t.step("what has changed since it was shown is not discarded", async () => {
    const stale = await seen("a b.txt");
    write("a b.txt", "unseen\n");
    await assert.rejects(owner.call("review.discard", stale), { code: "diff-changed" });
    assert.equal(read("a b.txt"), "unseen\n");
  });

  await t.step("any kind of file is discarded whole, with undo, and the index stays", async () => {
    write("new/b.bin", Uint8Array.of(0, 1, 255));
    Deno.renameSync(`${tree}/old.txt`, `${tree}/moved.txt`);
    Deno.removeSync(`${tree}/gone.txt`);
    const before = world.files(tree);
    const done = [];
    for (const path of await paths()) {
      done.unshift(await owner.call("review.discard", await seen(path)));
    }
    assert.deepEqual([done.length, world.git(tree, "status", "--porcelain")], [4, ""]);
    assert.ok(!existsSync(`${tree}/new`));
    for (const { kept } of done) await owner.call("review.undo", { id, kept });
    assert.deepEqual(world.files(tree), before);
    assert.equal(world.git(tree, "diff", "--cached"), "");
  });

  await t.step(
    "a comment follows its line by the diff, waits in the queue, and stays",
    async () => {
      world.commit(tree, { "f.js": block("one") + block("two") });
      await watch();
      const [{ versions }] = await owner.call("review.patches", { id, paths: ["f.js"] });
      const place = { path: "f.js", side: "new", version: versions.new, quote: "  return null;" };
      const comments = [{ ...place, line: 5, text: "Why?" }, {
        ...place,
        startLine: 1,
        line: 2,
        text: "Both",
      }];
      await owner.call("review.draft", { id, comments });
      write("f.js", block("zero") + block("one") + block("two"));
      await owner.call("agent.stop", { id });

      assert.ok((await owner.call("review.send", { id, comments })).waitsFor);
      const [{ text }] = await owner.call("queue.list", { id });
      assert.match(text, /1\. `f\.js`, line 8: .*\nWhy\?\n\n2\. `f\.js`, lines 4 to 5,/);
      const { comments: unsent, remarks } = await watch();
      assert.deepEqual([unsent, remarks.map(({ state }) => state)], [[], ["sent", "sent"]]);
      await owner.call("review.mark", { id, remarks: [remarks[0].id], state: "closed" });
      assert.deepEqual((await watch()).remarks.map(({ text }) => text), ["Both"]);
    },
  );

  await t.step("the scopes differ", async () => {
    write("next.txt", "round two\n");
    assert.deepEqual(await paths("unreviewed"), ["next.txt"]);
    assert.deepEqual(await paths("uncommitted"), ["f.js", "next.txt"]);
    assert.equal((await paths()).length, 6);
    await owner.call("review.done", { id });
    assert.deepEqual(await paths("unreviewed"), []);
    world.commit(world.repo, { "base.txt": "not the agent's\n" });
    world.git(tree, "merge", "--quiet", "--no-edit", "main");
    Deno.chmodSync(write("next.txt", "round three\n"), 0o755);
    Deno.symlinkSync("f.js", `${tree}/short`);
    assert.deepEqual(
      (await watch("unreviewed")).files.map(({ path, mode }) => [path, mode]),
      [["next.txt", "executable"], ["short", "link"]],
    );
  });

  await t.step("the editor opens at the line, and never through a link", async () => {
    const log = `${world.folder}/opened`;
    world.write("tools/code", `#!/bin/sh\necho "$@" > ${log}.new; mv ${log}.new ${log}\n`, 0o755);
    await owner.call("settings.editor", { program: `${world.home}/tools/code` });
    await owner.call("review.edit", { id, path: "f.js", line: 8 });
    await eventually(() => existsSync(log));
    assert.equal(Deno.readTextFileSync(log), `${tree} --goto ${tree}/f.js:8\n`);
    Deno.symlinkSync(`${world.home}/.bashrc`, `${tree}/link.png`);
    await assert.rejects(owner.call("review.edit", { id, path: "link.png", line: 1 }), {
      code: "not-a-file",
    });
    const { base64 } = await owner.call("review.file", { ...await seen("link.png"), side: "new" });
    assert.doesNotMatch(atob(base64 ?? ""), /export/);
  });
});
