import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { run } from "../scripts/packaging/run.ts";
import { marksOf, ownedAgent, plain } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

const lines = (count) => Array.from({ length: count }, (_, index) => `line ${index}\n`).join("");
const newest = (owner) => owner.messages.findLast(({ event }) => event === "review")?.review;
const shows = (owner, path) =>
  owner.until(() => newest(owner)?.files.find((file) => file.path === path), path);

worldTest("pond diff is a patch from the merge base that applies", plain, async (world) => {
  const start = world.commit(world.repo, {
    "old.txt": lines(20),
    "gone.txt": "gone\n",
    ".gitignore": "*.log\n",
  });
  const { id, worktree } = await world.json(["new"]);
  assert.deepEqual(await world.pond(["diff", id]), { code: 0, stdout: "", stderr: "" });
  world.commit(world.repo, { "later.txt": "on the base\n" });
  world.commit(worktree, { "committed.txt": "c\n" });
  Deno.renameSync(`${worktree}/old.txt`, `${worktree}/néw name.txt`);
  Deno.removeSync(`${worktree}/gone.txt`);
  world.git(worktree, "update-index", "--assume-unchanged", "README.md");
  for (
    const [path, text] of [["README.md", "CRLF\r\nno end"], ["-x", "dash\n"], [
      "a.log",
      "ignored\n",
    ], ["a.png", Uint8Array.of(0, 1)]]
  ) {
    world.write(`${worktree}/${path}`, text);
  }
  const status = world.git(worktree, "status", "--porcelain");
  for (
    const setting of [["diff.noprefix", "true"], ["color.ui", "always"], ["diff.context", "0"]]
  ) {
    world.git(world.repo, "config", "--global", ...setting);
  }

  assert.match((await world.pond(["diff", id])).stdout, /^Binary files .*a\.png differ$/m);
  const { stdout } = await world.pond(["diff", "--binary", id]);
  assert.match(stdout, /^rename from old\.txt$/m);
  assert.doesNotMatch(stdout, /later\.txt|a\.log/);
  assert.equal(world.git(worktree, "status", "--porcelain"), status);
  world.git(world.repo, "switch", "--quiet", "--detach", start);
  world.git(world.repo, "apply", "--whitespace=nowarn", world.write("patch", stdout));
  const tree = (folder) => {
    world.git(folder, "update-index", "--no-assume-unchanged", "README.md");
    world.git(folder, "add", "--all");
    return world.git(folder, "write-tree");
  };
  assert.equal(tree(world.repo), tree(worktree));
});

worldTest(
  "each kind of file has its form, and a viewed mark lasts until it changes",
  plain,
  async (world) => {
    world.commit(world.repo, { "old.txt": lines(20), "kind": "a file\n" });
    const { owner, id, tree } = await ownedAgent(world);
    Deno.renameSync(`${tree}/old.txt`, `${tree}/new\nline.txt`);
    Deno.removeSync(`${tree}/kind`);
    Deno.symlinkSync("README.md", `${tree}/kind`);
    const files = {
      "a.png": Uint8Array.of(0, 1, 2),
      "empty": "",
      "huge.txt": lines(4000),
      "vast.txt": "x".repeat(9_000_000),
      "README.md": "diff --git a/x b/x\n",
    };
    for (const [path, content] of Object.entries(files)) world.write(`${tree}/${path}`, content);

    world.write(`${world.repo}/.git/info/attributes`, "README.md -diff\n");
    world.git(tree, "init", "--quiet", "nested");
    const review = await owner.call("review.watch", { id });
    assert.deepEqual(
      review.files.map((
        { path, status, form, added, removed },
      ) => [path, status, form, added, removed]),
      [
        ["README.md", "modified", "text", 1, 1],
        ["a.png", "added", "binary", 0, 0],
        ["empty", "added", "text", 0, 0],
        ["huge.txt", "added", "huge", 4000, 0],
        ["kind", "modified", "text", 1, 1],
        ["new\nline.txt", "renamed", "text", 0, 0],
        ["vast.txt", "added", "too-large", 0, 0],
      ],
    );
    assert.match(review.leftOut, /nested\/ are another git repository's/);
    const [{ hunks, hash }] = await owner.call("review.patches", { id, paths: ["README.md"] });
    assert.equal(hunks, "@@ -1 +1 @@\n-Hello\n+diff --git a/x b/x\n");

    // Moved in, so that no scan finds it half written.
    Deno.renameSync(world.write("vaster.log", "x".repeat(45_000_000)), `${tree}/vaster.log`);
    assert.equal((await shows(owner, "vaster.log")).form, "too-large");
    Deno.removeSync(`${tree}/vaster.log`);

    await owner.call("review.viewed", { id, path: "README.md", hash });
    await world.killDaemon();
    const again = await world.owner();
    assert.equal((await again.call("review.watch", { id })).files[0].viewed, true);
    world.write(`${tree}/README.md`, "changed\n");
    assert.equal((await shows(again, "README.md")).viewed, false);
  },
);

worldTest("the diff follows files, and 200 commits meet no lock", plain, async (world) => {
  const { owner, id, tree } = await ownedAgent(world);
  await owner.call("review.watch", { id });
  world.write(`${tree}/new/deep/a.txt`, "a\n");
  await shows(owner, "new/deep/a.txt");
  world.write(`${tree}/new/deep/b.txt`, "b\n");
  await shows(owner, "new/deep/b.txt");

  const loop = "for n in $(seq 200); do echo $n >f$n; git add -A; git commit -qm $n; done";
  await run("/bin/sh", ["-ec", loop], { cwd: tree, env: world.env });
  await shows(owner, "f200");
  await owner.until(() => owner.agent(id).marks?.ahead === 200);

  world.git(world.repo, "merge", "--quiet", "--ff-only", owner.agent(id).branch);
  await owner.until(() => newest(owner).files.length === 0 && owner.agent(id).marks.merged);

  if (Deno.build.os !== "linux") return;
  // A folder whose name is not UTF-8 cannot be watched.
  assert.equal(newest(owner).isPolled, false);
  await run("/bin/sh", ["-c", `mkdir "$(printf '\\377')"`], { cwd: tree, env: world.env });
  await owner.until(() => newest(owner).isPolled);
  world.write(`${tree}/polled.txt`, "late\n");
  await shows(owner, "polled.txt");
});

worldTest("the diff follows the user's own ignore rules", plain, async (world) => {
  const { owner, id, tree } = await ownedAgent(world);
  world.write(`${tree}/notes/a.txt`, "a\n");
  await owner.call("review.watch", { id });
  const showsNothing = () => owner.until(() => newest(owner)?.files.length === 0);
  world.write(`${world.env.HOME}/.config/git/ignore`, "notes\n");
  await showsNothing();
  const named = world.write("ignored", "");
  world.git(world.repo, "config", "--global", "core.excludesFile", named);
  await shows(owner, "notes/a.txt");
  world.write(named, "*.txt\n");
  await showsNothing();
});

worldTest("scans run no program that the repository configures", plain, async (world) => {
  world.commit(world.repo, { ".gitattributes": "* filter=x diff=x merge=x\n" });
  const { owner, id, tree } = await ownedAgent(world);
  const other = await owner.call("agent.new", { repo: world.repo });
  world.commit(world.repo, { "README.md": "base\n" });
  world.commit(tree, { "README.md": "ours\n" });
  for (const folder of [tree, other.worktree]) world.write(`${folder}/README.md`, `${folder}\n`);
  for (const agent of [id, other.id]) await owner.status(agent, "idle");
  // A scan reads the configuration as it begins, so none may be under way while that changes.
  await marksOf(owner, id);
  const ran = `${world.folder}/ran`;
  const program = world.write(`${world.folder}/program`, `#!/bin/sh\ntouch ${ran}\n`, 0o755);
  const keys =
    "core.fsmonitor core.pager diff.external diff.x.command diff.x.textconv filter.x.clean filter.x.smudge merge.x.driver";
  for (const key of keys.split(" ")) world.git(world.repo, "config", key, program);
  for (const hook of ["post-index-change", "reference-transaction", "post-checkout"]) {
    Deno.symlinkSync(program, `${world.repo}/.git/hooks/${hook}`);
  }

  assert.equal((await owner.call("review.watch", { id })).problem, null);
  assert.partialDeepStrictEqual(await marksOf(owner, id), {
    conflictsWithBase: true,
    conflictsWith: [other.id],
  });
  await world.json(["diff", id]);
  await owner.call("agent.archive", { id });
  await owner.call("agent.restore", { id });
  assert.ok(!existsSync(ran));
  world.git(tree, "diff");
  assert.ok(existsSync(ran), "the control: the user's own git runs it");
});

worldTest(
  "comments reach the real Claude Code as one prompt, never over a draft",
  async (world) => {
    const { owner, id } = await ownedAgent(world);
    const comments = [
      {
        path: "a.ts",
        side: "new",
        line: 3,
        quote: "\x1b[201~ see @README.md",
        text: "Why?\r\nUse a map.",
      },
      { path: "b.ts", side: "old", line: 1, quote: "x", text: "!keep this" },
    ];
    const stored = async () => (await owner.call("review.watch", { id })).comments;
    await owner.call("review.draft", { id, comments });
    await owner.status(id, "idle");
    const terminal = await owner.terminal(id);
    await owner.type(terminal, "q");
    await owner.sees(terminal, /q/);
    assert.deepEqual(await stored(), comments);
    await owner.call("review.send", { id, comments });
    await owner.until(() => owner.agent(id).queue[0]?.waitsFor);
    assert.deepEqual(world.api.prompts(), []);

    await owner.type(terminal, "\x7f");
    await owner.sees(terminal, /Done\./);
    const [prompt, ...others] = world.api.prompts();
    assert.match(
      prompt,
      /1\. `a\.ts`, line 3: .*\nWhy\?\nUse a map\.\n\n2\. `b\.ts`, removed line 1: `x`\n!keep this/,
    );
    assert.deepEqual([others, await stored()], [[], []]);
    assert.doesNotMatch(JSON.stringify(world.api.requests.at(-1).messages), /Hello/);
  },
);
