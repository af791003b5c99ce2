/** Worktrees stay out of a default Pond folder whose path has a space, as that of macOS has. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { system } from "../lib/os/platform/system.ts";
import { plain } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

worldTest("new worktrees get a path with no space, and older ones stay", plain, async (world) => {
  const user = `${world.folder}/u`;
  execFileSync("cp", ["-R", world.home, user]);
  Object.assign(world.env, { HOME: user, XDG_DATA_HOME: `${user}/App Data` });
  world.env.POND_HOME = world.pondHome = system.defaultPondHome(world.env);
  const older = `${world.pondHome}/worktrees/app/older`;
  world.git(world.repo, "worktree", "add", "--quiet", "-b", "older", older);

  const { id, worktree } = await world.json(["new", "--title", "one"]);
  assert.equal(worktree, `${user}/.pond/worktrees/app-2/one`);
  const second = await world.json(["new", "--title", "two"]);
  assert.equal(second.worktree, `${user}/.pond/worktrees/app-2/two`);
  assert.ok((await world.json(["list"])).some((agent) => agent.worktree === older));

  world.write(`${worktree}/work`, "kept");
  await world.json(["archive", id]);
  assert.ok(!existsSync(worktree));
  await world.json(["restore", id]);
  assert.equal(Deno.readTextFileSync(`${worktree}/work`), "kept");
});
