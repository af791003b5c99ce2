import assert from "node:assert/strict";
import { Changes } from "../../base/async/changes.ts";
import { Git } from "../../core/git/git.ts";
import { watchTrees } from "../../os/platform/tree_watch.ts";
import { TreeWatcher } from "./tree_watcher.ts";

const PATIENCE = { ms: 60_000 };
const onLinux = { ignore: Deno.build.os !== "linux" };

function folder() {
  const top = Deno.realPathSync(Deno.makeTempDirSync());
  return {
    top,
    make: (path) => Deno.mkdirSync(`${top}/${path}`, { recursive: true }),
    write: (path, text = "") => Deno.writeTextFileSync(`${top}/${path}`, text),
    async git() {
      const git = await Git.at(top, { HOME: top, GIT_CONFIG_NOSYSTEM: "1" });
      await git.text(["init"]);
      return git;
    },
    [Symbol.dispose]: () => Deno.removeSync(top, { recursive: true }),
  };
}

Deno.test("a watch follows folders that are made, moved, replaced or no longer skipped", async () => {
  using place = folder();
  const { top, make, write } = place;
  for (const path of ["flat", "tree/old/deep", "tree/skipped/deep"]) make(path);
  const [seen, changes, skipped] = [new Set(), new Changes(), new Set([`${top}/tree/skipped`])];
  const changed = (path) => (seen.add(path), changes.notify());
  const watch = watchTrees({ changed, failed: assert.fail }, Infinity);
  const follow = () =>
    watch.follow({ trees: [`${top}/tree`], flat: `${top}/flat`, skips: (at) => skipped.has(at) });
  async function sees(path) {
    write(path);
    assert.ok(await changes.until(() => seen.has(`${top}/${path}`), PATIENCE), path);
  }
  let marks = 0;
  /** Events come in order, so the earlier ones have been taken once a mark is seen. */
  async function thenSees(path) {
    await sees(`flat/${marks++}`);
    await follow();
    await sees(path);
  }

  await follow();
  await sees("tree/old/deep/first");
  make("tree/new é/deep");
  await thenSees("tree/new é/deep/made");
  Deno.renameSync(`${top}/tree/old`, `${top}/tree/new é/moved`);
  await thenSees("tree/new é/moved/deep/moved");
  Deno.removeSync(`${top}/tree/new é`, { recursive: true });
  make("tree/new é/deep");
  await thenSees("tree/new é/deep/replaced");
  skipped.clear();
  await thenSees("tree/skipped/deep/taken-in");
  Deno.removeSync(`${top}/tree`, { recursive: true });
  make("tree/again");
  await thenSees("tree/again/root");
  watch.close();
});

Deno.test("a change among ignored files is seen if it may count", onLinux, async () => {
  using place = folder();
  const git = await place.git();
  for (const name of ["logs", "own", "build"]) place.make(name);
  place.write(".gitignore", "*.log\nbuild/\n");
  place.write("logs/a.log");
  place.write("own/.gitignore", "*\n");
  const cases = {
    "a new file beside ignored ones": () => place.write("logs/README"),
    "rules that ignored themselves": () => place.write("own/.gitignore", "*\n!.gitignore\n"),
    "a link in an ignored folder's place": () => {
      Deno.removeSync(`${place.top}/build`);
      Deno.symlinkSync("logs", `${place.top}/build`);
    },
  };
  for (const [name, change] of Object.entries(cases)) {
    const changes = new Changes();
    let count = 0;
    const watcher = new TreeWatcher(() => (count++, changes.notify()), { after: assert.fail });
    await watcher.follow(git);
    count = 0;
    change();
    const isSeen = await changes.until(() => count > 0, PATIENCE);
    watcher.close();
    assert.ok(isSeen, name);
  }
});

Deno.test("a worktree with too many folders is polled, and that is known", onLinux, async () => {
  using place = folder();
  const git = await place.git();
  const timers = new Set();
  const after = (_ms, job) => (timers.add(job), () => timers.delete(job));
  let count = 0;
  const watcher = new TreeWatcher(() => count++, { after }, 8);
  place.write(".gitignore", "ignored\n");
  place.make("ignored/a/b/c/d/e/f");
  await watcher.follow(git);
  assert.deepEqual([watcher.polls, timers.size], [false, 0]);

  place.write(".gitignore");
  await watcher.follow(git);
  assert.ok(watcher.polls);
  // It goes on without another `follow`, which a scan that fails early never reaches.
  for (const _ of [1, 2]) {
    const [[job], before] = [[...timers], count];
    timers.clear();
    job();
    assert.deepEqual([count, timers.size], [before + 1, 1]);
  }
  watcher.close();
  assert.equal(timers.size, 0);
});
