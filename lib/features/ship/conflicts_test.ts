import assert from "node:assert/strict";
import { dirname } from "node:path";
import { Git } from "../../core/git/git.ts";
import { mergeEach } from "../../core/git/own_work.ts";
import { Conflicts } from "./conflicts.ts";
import { survey } from "./marks.ts";

const text = (first, last) => `${first}\n${"the same in each\n".repeat(20)}${last}\n`;
/** What each worktree does, with no commit. Null removes a file. */
const EDITS = {
  top: { "a": text("top", "z") },
  bottom: { "a": text("a", "bottom"), "own": "nobody else has this\n" },
  renames: { "a": null, "b": text("renamed", "z") },
  file: { "x": "a file\n", "dir/new": "in a folder that another moves\n" },
  folder: { "x/y": "in a folder\n" },
  moves: { "dir/one": null, "moved/one": "one\n" },
};

Deno.test("two worktrees conflict just when git's merge of them does", async (t) => {
  const top = Deno.realPathSync(Deno.makeTempDirSync());
  const scratch = `${top}/scratch`;
  const write = (folder, files) => {
    for (const [path, text] of Object.entries(files)) {
      const file = `${top}/${folder}/${path}`;
      Deno.mkdirSync(dirname(file), { recursive: true });
      if (text === null) Deno.removeSync(file);
      else Deno.writeTextFileSync(file, text);
    }
  };
  write(".", { ".gitconfig": "[user]\nname = T\nemail = t@example.invalid\n" });
  write("repo", { "a": text("a", "z"), "dir/one": "one\n" });
  Deno.mkdirSync(scratch);
  const at = (name) => Git.at(`${top}/${name}`, { HOME: top, GIT_CONFIG_NOSYSTEM: "1" });
  const commit = async (git) => {
    await git.text(["add", "--all"]);
    await git.text(["commit", "--message", "Change"]);
  };
  const main = await at("repo");
  await main.text(["init", "--initial-branch=main"]);
  await commit(main);

  const opened = [];
  const conflicts = new Conflicts({ scratch, open: (name) => (opened.push(name), at(name)) });
  const surveys = new Map();
  const record = { base: "main", startCommit: null, madeBranch: null };
  async function renew(...names) {
    for (const name of names) surveys.set(name, await survey(await at(name), record, scratch));
    opened.length = 0;
    await conflicts.renew(surveys, new Set(names));
  }
  async function add(name, files) {
    await main.text(["worktree", "add", "-b", name, `${top}/${name}`]);
    write(name, files);
  }
  const names = Object.keys(EDITS);
  const found = () => names.map((name) => conflicts.of(name).sort());
  for (const name of names) await add(name, EDITS[name]);

  await t.step("also through a rename, or between a file and a folder", async () => {
    await renew(...names);
    const marked = found();
    assert.deepEqual(marked, [["renames"], [], ["top"], ["folder", "moves"], ["file"], ["file"]]);
    for (const name of names) await commit(await at(name));
    for (const [index, name] of names.entries()) {
      for (const other of names.slice(index + 1)) {
        const isClean = await main.ask(["merge-tree", "--write-tree", name, other]) !== null;
        assert.equal(marked[index].includes(other), !isClean, `${name} and ${other}`);
      }
    }
  });

  await t.step("an edit opens no other worktree", async () => {
    write("bottom", { a: text("now the top", "z") });
    await renew("bottom");
    assert.deepEqual(opened, ["bottom"]);
    assert.deepEqual(found().slice(0, 3), [
      ["bottom", "renames"],
      ["renames", "top"],
      ["bottom", "top"],
    ]);
  });

  await t.step("a file that mattered to nobody is read once it does", async () => {
    write("top", { late: "top's\n" });
    await renew("top");
    write("folder", { late: "folder's\n" });
    await renew("folder");
    assert.deepEqual(conflicts.of("folder").sort(), ["file", "top"]);
  });

  await t.step("a new rule for merging counts, and a lost copy is made again", async () => {
    Deno.renameSync(scratch, `${top}/lost`);
    Deno.mkdirSync(scratch);
    write("repo", { ".git/info/attributes": "late merge=union\n" });
    await renew("folder");
    assert.deepEqual(conflicts.of("folder"), ["file"]);
  });

  await t.step("a conflict with a newer base is not one with who starts from it", async () => {
    write("repo", { a: text("the base's", "z") });
    await commit(main);
    await add("newer", { x: "another file\n", late: "newer's\n" });
    await renew("newer");
    assert.deepEqual(conflicts.of("newer").sort(), ["file", "folder"]);
  });

  await t.step("a merge that git cannot make hides no other", async () => {
    const unrelated = await main.text(["commit-tree", "-m", "Alone", "main^{tree}"]);
    const merges = await mergeEach(main, [["top", unrelated], ["top", "main"]], {});
    assert.deepEqual(merges.map((merge) => merge?.conflicts), [undefined, ["a"]]);
  });
  Deno.removeSync(top, { recursive: true });
});
