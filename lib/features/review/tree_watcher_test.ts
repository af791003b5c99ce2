import assert from "node:assert/strict";
import { Git } from "../../core/git/git.ts";
import { system } from "../../os/platform/system.ts";
import { TreeWatcher } from "./tree_watcher.ts";

Deno.test("a worktree with too many folders to watch is polled", {
  ignore: system.watchesTrees,
}, async () => {
  const top = Deno.realPathSync(Deno.makeTempDirSync());
  const env = { HOME: top, GIT_CONFIG_NOSYSTEM: "1" };
  new Deno.Command("/usr/bin/git", { args: ["init"], cwd: top, env, clearEnv: true }).outputSync();
  const git = await Git.at(top, env);
  const timers = new Set();
  const after = (_ms, job) => (timers.add(job), () => timers.delete(job));
  const onChange = () => {};
  const watcher = new TreeWatcher(onChange, { after }, 5);

  await watcher.follow(git);
  assert.equal(timers.size, 0);
  Deno.mkdirSync(`${top}/a/b/c/d/e`, { recursive: true });
  for (const _ of [1, 2]) {
    timers.clear();
    await watcher.follow(git);
    assert.deepEqual([...timers], [onChange]);
  }
  watcher.close();
  assert.equal(timers.size, 0);
  Deno.removeSync(top, { recursive: true });
});
