/** Each shape of repository, from a new agent to its restore. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { commitElsewhere } from "./support/github.ts";
import { granted, plain, snapshot } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

const read = (path) => Deno.readTextFileSync(path);
const FILES = {
  "README.md": "Hello\n",
  "src/a.txt": "one\n",
  "far/b.txt": "far\n",
  ".gitignore": ".env\n",
  ".worktreeinclude": ".env\n",
};

function init(world, path, ...flags) {
  world.git(world.home, "init", "--quiet", "--initial-branch=main", ...flags, path);
  world.commit(path, FILES);
}

function clone(world, path, ...flags) {
  init(world, `${path}-source`);
  world.commit(`${path}-source`, { "second.txt": "" });
  world.git(world.home, "clone", "--quiet", ...flags, `file://${path}-source`, path);
}

/**
 * `make` may return the owner's checkout, if that is not `path`. `check` looks at the new worktree
 * and at the restored one. `stored` matches what git holds for the agent's edit of src/a.txt.
 * With `asks`, the first agent gets the sheet about the project's own programs.
 */
const SHAPES = {
  "plain": { make: init },
  "bare with worktrees": {
    make(world, path) {
      init(world, `${path}-source`);
      world.git(world.home, "clone", "--quiet", "--bare", `${path}-source`, `${path}/.bare`);
      world.write(`${path}/.git`, "gitdir: ./.bare\n");
      world.git(path, "worktree", "add", "--quiet", "-b", "another", "another");
      world.git(path, "worktree", "add", "--quiet", "main", "main");
      return `${path}/main`;
    },
    check: (tree) => assert.match(tree, /worktrees\/bare-with-worktrees\//),
  },
  "fork": {
    make(world, path) {
      clone(world, path);
      world.git(path, "clone", "--quiet", "--bare", ".", `${path}-upstream`);
      world.git(path, "remote", "add", "upstream", `${path}-upstream`);
      commitElsewhere(world, `${path}-upstream`, { files: { "upstream.txt": "" } });
    },
    check: (tree) => assert.ok(existsSync(`${tree}/upstream.txt`)),
  },
  "shallow": { make: (world, path) => clone(world, path, "--depth=1") },
  "sparse": {
    make(world, path) {
      init(world, path);
      world.git(path, "sparse-checkout", "set", "--cone", "--sparse-index", "src");
    },
    check: (tree) => assert.ok(!existsSync(`${tree}/far/b.txt`)),
  },
  "submodules": {
    make(world, path) {
      init(world, path);
      init(world, `${path}-library`);
      world.addSubmodule(path, `${path}-library`, "vendor");
      world.commit(path, {});
    },
    check: (tree) => assert.equal(read(`${tree}/vendor/README.md`), "Hello\n"),
  },
  "LFS": {
    make(world, path) {
      init(world, path);
      world.git(path, "lfs", "install", "--local");
      world.git(path, "lfs", "track", "src/*");
      world.git(path, "add", "--renormalize", ".");
      world.commit(path, {});
    },
    stored: /^version https:\/\/git-lfs/,
  },
  "git-crypt": {
    make(world, path) {
      init(world, path);
      world.git(path, "crypt", "init");
      world.write(`${path}/.gitattributes`, "src/* filter=git-crypt diff=git-crypt\n");
      world.git(path, "add", "--renormalize", ".");
      world.commit(path, {});
    },
    asks: true,
    stored: /^\0GITCRYPT/,
  },
  "reftable": { needs: "--ref-format=reftable" },
  "SHA-256": { needs: "--object-format=sha256" },
};

/** Why the installed git cannot make a repository with this flag, if it cannot. */
function lackOf(world, flag) {
  try {
    world.git(Deno.makeTempDirSync({ dir: world.folder }), "init", "--quiet", flag);
  } catch {
    return `${world.git(world.home, "version")} has no ${flag}`;
  }
}

worldTest("each shape of repository takes an agent's work", plain, async (world, t) => {
  world.git(world.home, "config", "--global", "safe.bareRepository", "explicit");
  const owner = await world.owner();
  for (const [name, { needs, make, asks, check, stored = /^two$/ }] of Object.entries(SHAPES)) {
    const lack = needs && lackOf(world, needs);
    await t.step({
      name: lack ? `${name} (skipped: ${lack})` : name,
      ignore: Boolean(lack),
      async fn() {
        const path = `${world.home}/${name}`;
        const checkout = (make ? make(world, path) : init(world, path, needs)) ?? path;
        world.write(`${checkout}/.env`, "KEY=1\n");
        const start = ["agent.new", { repo: checkout }];
        const { id, worktree: tree, warnings } = asks
          ? (await granted(owner, ...start)).result
          : await owner.call(...start);
        assert.deepEqual([warnings, world.git(tree, "status", "--porcelain")], [[], ""]);
        assert.deepEqual([read(`${tree}/src/a.txt`), read(`${tree}/.env`)], ["one\n", "KEY=1\n"]);
        check?.(tree);
        const terminal = await owner.terminal(id);
        await owner.type(terminal, `test -e "$POND_ROOT/.env" && echo found $((1 + 1))\r`);
        await owner.sees(terminal, /found 2/);

        world.write(`${tree}/src/a.txt`, "two\n");
        world.write(`${tree}/far/new.txt`, "new\n");
        const { base64, leftOut } = await owner.call("agent.diff", { id });
        const changed = atob(base64).match(/(?<=^diff --git a\/)\S+/gm);
        assert.deepEqual([changed, leftOut], [["far/new.txt", "src/a.txt"], null]);

        await granted(owner, "ship.commit", { id, message: "Work" });
        assert.equal(world.git(tree, "status", "--porcelain"), "");
        assert.match(world.git(tree, "show", "HEAD:src/a.txt"), stored);

        world.commit(checkout, { "owners.txt": "" });
        await granted(owner, "ship.merge", { id });
        assert.equal(read(`${checkout}/src/a.txt`), "two\n");
        assert.equal(world.git(checkout, "show", "main:far/new.txt"), "new");
        assert.equal(world.git(checkout, "status", "--porcelain"), "");

        world.write(`${tree}/staged.txt`, "staged\n");
        world.git(tree, "add", "staged.txt");
        world.write(`${tree}/src/a.txt`, "three\n");
        const before = snapshot(world, tree);
        await owner.call("agent.archive", { id });
        assert.ok(!existsSync(tree));
        await owner.call("agent.restore", { id });
        assert.deepEqual(snapshot(world, tree), before);
        check?.(tree);
      },
    });
  }
});
