/** Names and repositories as people have them. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { findProgram } from "../lib/os/process/find_program.ts";
import { eventually } from "./support/waiting.ts";
import { facts, granted, ownedAgent, plain } from "./support/work.ts";
import { quote, worldTest } from "./support/world.ts";

const read = (path) => Deno.readTextFileSync(path);

function assertNothingMade(world, repo = world.repo) {
  assert.doesNotMatch(world.git(repo, "branch", "--all"), /pond/);
  assert.equal(world.git(repo, "worktree", "list").split("\n").length, 1);
  assert.equal(world.files(`${world.pondHome}/worktrees`).size, 0);
}

worldTest("every title is kept and gets a valid branch of its own", plain, async (world) => {
  const old = world.git(world.repo, "rev-parse", "HEAD");
  world.git(world.repo, "branch", "pond/Fix-Login");
  world.git(world.repo, "branch", "pond/x/below");
  world.commit(world.repo, { "new.txt": "new" });
  const titles = [
    "fix login",
    "修复",
    "-x",
    "a..b",
    "x.lock",
    "a".repeat(300),
    "main",
    "twice",
    "twice",
  ];
  const agents = await Promise.all(titles.map((title) => world.json(["new", "--title", title])));
  assert.deepEqual(agents.map(({ title }) => title), titles);
  assert.equal(new Set(agents.map(({ branch }) => branch.toLowerCase())).size, titles.length);
  for (const { worktree, branch } of agents) {
    assert.equal(world.git(worktree, "branch", "--show-current"), branch);
    assert.equal(read(`${worktree}/new.txt`), "new");
    assert.ok(!worktree.startsWith(world.repo));
  }
  assert.equal(world.git(world.repo, "rev-parse", "pond/Fix-Login"), old);
  assert.equal(world.git(world.repo, "branch", "--show-current"), "main");
});

worldTest("a branch named pond does not block new agents", plain, async (world) => {
  world.git(world.repo, "branch", "pond");
  assert.equal((await world.json(["new", "--title", "x"])).branch, "pond-x");
});

worldTest("no repository, no commit and no such base each name the cause", plain, async (world) => {
  const empty = world.makeRepo("empty", { files: null });
  for (
    const [args, cause] of [
      [["--repo", world.home], /not in a git repository/],
      [["--repo", "/no/such/folder"], /does not exist/],
      [["--repo", empty], /no commit yet/],
      [["--base", "nope"], /not a branch, tag or commit/],
    ]
  ) {
    const { exit, message } = await world.failure(["new", ...args]);
    assert.match(message, cause);
    assert.equal(exit, 1);
  }
  assert.equal((await world.failure(["new", "--base", "--upload-pack=x"])).exit, 2);
  assertNothingMade(world);
  assertNothingMade(world, empty);
  assert.deepEqual(await world.json(["list"]), []);
});

worldTest("an agent starts from the default branch, whatever its name", plain, async (world) => {
  const origin = world.makeRepo("origin", { branch: "trunk" });
  world.git(world.home, "clone", "--quiet", origin, "clone");
  const clone = `${world.home}/clone`;
  world.git(clone, "switch", "--quiet", "--create", "main");
  world.commit(clone, { "elsewhere.txt": "" });
  const agent = await world.json(["new", "--repo", clone]);
  assert.equal(agent.base, "trunk");
  assert.ok(!existsSync(`${agent.worktree}/elsewhere.txt`));
  assert.equal((await world.json(["new", "--repo", origin])).base, "trunk");
  assert.ok(
    existsSync(
      `${(await world.json(["new", "--repo", clone, "--base", "main"])).worktree}/elsewhere.txt`,
    ),
  );
});

worldTest(
  "a stale base is fetched, unpushed commits are kept, and offline works",
  plain,
  async (world) => {
    world.git(world.home, "clone", "--quiet", world.repo, "clone");
    const clone = `${world.home}/clone`;
    const headOfNew = async () =>
      world.git((await world.json(["new", "--repo", clone])).worktree, "rev-parse", "HEAD");
    const stale = world.git(clone, "rev-parse", "main");
    const fresh = world.commit(world.repo, { "fresh.txt": "" });
    assert.equal(await headOfNew(), fresh);
    assert.equal(world.git(clone, "rev-parse", "main"), stale);

    world.git(clone, "remote", "set-url", "origin", `${world.home}/gone`);
    assert.equal(await headOfNew(), fresh);
    const unpushed = world.commit(clone, { "mine.txt": "" });
    assert.equal(await headOfNew(), unpushed);
  },
);

worldTest(
  "bare, detached, SHA-256 and linked checkouts and subfolders all work",
  plain,
  async (world) => {
    world.commit(world.repo, { "deep/er/file": "" });
    world.git(world.home, "clone", "--quiet", "--bare", world.repo, "bare.git");
    world.git(
      world.home,
      "clone",
      "--quiet",
      "--separate-git-dir",
      "apart.git",
      world.repo,
      "apart",
    );
    world.git(world.repo, "worktree", "add", "--quiet", "--detach", `${world.home}/linked`);
    world.git(world.home, "init", "--quiet", "--object-format=sha256", "--initial-branch=x", "sha");
    world.commit(`${world.home}/sha`, { "README.md": "Hello\n", "CLAUDE.md": "Rules\n" });
    world.git(`${world.home}/sha`, "switch", "--quiet", "--detach");
    for (
      const [from, project] of [
        ["bare.git", "bare.git"],
        ["apart", "apart"],
        ["linked", "code/app"],
        ["code/app/deep/er", "code/app"],
        ["sha", "sha"],
      ]
    ) {
      const { repo, worktree } = await world.json(["new"], { cwd: `${world.home}/${from}` });
      assert.equal(repo, `${world.home}/${project}`);
      assert.equal(read(`${worktree}/README.md`), "Hello\n");
      assert.equal(world.git(worktree, "status", "--porcelain"), "");
    }
  },
);

worldTest(
  "submodules are filled from the owner's checkout, with no network",
  plain,
  async (world) => {
    const library = world.makeRepo("library", {
      files: { "lib.txt": "lib", "CLAUDE.md": "Its own\n" },
    });
    world.addSubmodule(world.repo, library, "vendor/a lib");
    world.commit(world.repo, {});
    Deno.renameSync(library, `${library}-away`);
    const { worktree } = await world.json(["new"]);
    assert.equal(read(`${worktree}/vendor/a lib/lib.txt`), "lib");
    assert.equal(world.git(`${worktree}/vendor/a lib`, "remote", "get-url", "origin"), library);
    assert.equal(world.git(worktree, "status", "--porcelain"), "");
    assert.equal(world.git(world.repo, "status", "--porcelain"), "");
  },
);

worldTest("LFS runs from the user's PATH, and its failure leaves nothing", plain, async (world) => {
  const lfs = findProgram("git-lfs", Deno.env.toObject());
  world.env.PATH = `${world.home}/lfs:${world.env.PATH}`;
  world.write("lfs/git-lfs", `#!/bin/sh\ntouch "$HOME/used"; exec ${quote(lfs)} "$@"\n`, 0o755);
  world.git(world.repo, "lfs", "install");
  world.git(world.repo, "lfs", "track", "*.bin");
  world.commit(world.repo, { "big.bin": "large content" });
  world.env.PATH = "/usr/bin:/bin";
  Deno.removeSync(`${world.home}/used`);
  const working = read(`${world.home}/lfs/git-lfs`);

  world.write(
    "tools/git-lfs",
    "#!/bin/sh\necho https://user:SECRET@example.invalid >&2; exit 1\n",
    0o755,
  );
  const { message } = await world.failure(["new"]);
  assert.match(message, /Git LFS/);
  assert.doesNotMatch(message, /SECRET/);
  assertNothingMade(world);

  world.write("tools/git-lfs", working);
  assert.equal(read(`${(await world.json(["new"])).worktree}/big.bin`), "large content");
  assert.ok(existsSync(`${world.home}/used`));
});

worldTest(
  "making a worktree runs no program that the repository configures",
  plain,
  async (world) => {
    const trap = (name) =>
      quote(world.write(`traps/${name}`, `#!/bin/sh\ntouch "$HOME/ran-${name}"; cat\n`, 0o755));
    const ran = () =>
      [...Deno.readDirSync(world.home)].map(({ name }) => name).filter((name) =>
        name.startsWith("ran-")
      ).sort();
    world.commit(world.repo, {
      ".gitattributes": "a filter=one\nb filter=two\nc filter=users\n",
      a: "",
      b: "",
      c: "c",
    });
    world.git(world.repo, "config", "--global", "filter.users.smudge", "tr c C");
    world.git(world.repo, "config", "filter.users.smudge", trap("override"));
    world.git(world.repo, "config", "filter.one.smudge", trap("filter"));
    world.git(world.repo, "config", "core.fsmonitor", trap("fsmonitor"));
    world.git(world.repo, "config", "core.sshCommand", trap("ssh"));
    world.git(world.repo, "remote", "add", "origin", world.makeRepo("origin"));
    world.git(world.repo, "config", "remote.origin.uploadpack", trap("uploadpack"));
    world.git(world.home, "config", "--file", "included", "filter.two.smudge", trap("included"));
    world.git(world.repo, "config", "includeIf.onbranch:pond/**.path", `${world.home}/included`);
    for (const hook of ["post-checkout", "reference-transaction", "post-index-change"]) {
      world.write(`${world.repo}/.git/hooks/${hook}`, `#!/bin/sh\ntouch "$HOME/ran-hook"\n`, 0o755);
    }

    assert.match((await world.failure(["new"])).message, /a git filter of its own, users\./);
    world.git(world.repo, "config", "--rename-section", "filter.users", "off.users");
    world.git(world.repo, "config", "--rename-section", "filter.one", "off.one");
    assert.match((await world.failure(["new"])).message, /a git filter of its own, two\./);
    world.git(
      world.home,
      "config",
      "--file",
      "included",
      "--rename-section",
      "filter.two",
      "off.two",
    );
    const { worktree, warnings } = await world.json(["new"]);
    assert.match(String(warnings), /programs that you have not allowed/);
    assert.deepEqual(ran(), []);
    assert.equal(read(`${worktree}/c`), "C");

    for (const name of ["users", "one"]) {
      world.git(world.repo, "config", "--rename-section", `off.${name}`, `filter.${name}`);
    }
    world.git(
      world.home,
      "config",
      "--file",
      "included",
      "--rename-section",
      "off.two",
      "filter.two",
    );

    world.git(
      world.repo,
      "worktree",
      "add",
      "--quiet",
      "-b",
      "pond/control",
      `${world.home}/control`,
    );
    assert.deepEqual(ran(), [
      "ran-filter",
      "ran-fsmonitor",
      "ran-hook",
      "ran-included",
      "ran-override",
    ]);
  },
);

worldTest("resuming remakes a worktree that was removed by hand", plain, async (world) => {
  const { id, worktree } = await world.json(["new"]);
  world.commit(worktree, { "work.txt": "kept" });
  await world.json(["stop", id]);
  Deno.removeSync(worktree, { recursive: true });
  await world.json(["resume", id]);
  assert.equal(read(`${worktree}/work.txt`), "kept");
});

worldTest("a format or a rule that stops git is named", plain, async (world) => {
  world.git(world.home, "clone", "--quiet", "--bare", world.repo, "bare.git");
  world.git(world.home, "config", "--global", "safe.bareRepository", "explicit");
  const codeFor = async (repo) => (await world.failure(["new", "--repo", repo])).code;
  assert.equal(await codeFor(`${world.home}/bare.git`), "bare-forbidden");
  // A git with no reftable says the same of `refStorage`.
  world.git(world.repo, "config", "core.repositoryFormatVersion", "1");
  world.git(world.repo, "config", "extensions.fromTheFuture", "true");
  assert.equal(await codeFor(world.repo), "git-newer-format");
});

worldTest(
  "Claude Code starts and resumes in the subfolder that it was asked from",
  async (world) => {
    world.commit(world.repo, { "packages/web/CLAUDE.md": "Rules of the web package\n" });
    const owner = await world.owner();
    const cwd = `${world.repo}/packages/web`;
    const { id, worktree, subfolder } = await world.json(["new", "First"], { cwd });
    assert.equal(subfolder, "packages/web");
    await owner.sees(await owner.terminal(id), /Done\./);
    const lastRequest = () => JSON.stringify(world.api.requests.at(-1));
    assert.ok(lastRequest().includes(`orking directory: ${worktree}/packages/web`));
    assert.match(lastRequest(), /Rules of the web package/);

    await world.status(id, "idle");
    const comment = { path: "packages/web/a.ts", side: "new", line: 1, quote: "a", text: "Why?" };
    await eventually(async () =>
      !(await owner.request("review.send", { id, comments: [comment] })).error
    );
    await eventually(() => /1\. `a\.ts`/.test(world.api.prompts().at(-1)));

    await world.json(["stop", id]);
    Deno.removeSync(`${worktree}/packages`, { recursive: true });
    assert.match(
      (await world.pond(["resume", id, "--no-repo-settings"])).stderr,
      /had no packages\/web/,
    );
    await world.status(id, "idle");
    assert.match(await world.screen(id), /First/);
  },
);

worldTest("a subfolder that leads out of the worktree is not entered", plain, async (world) => {
  Deno.symlinkSync(world.env.TMPDIR, `${world.repo}/web`);
  const linked = world.commit(world.repo, {});
  Deno.removeSync(`${world.repo}/web`);
  world.commit(world.repo, { "web/a": "" });
  const owner = await world.owner();
  const request = { repo: `${world.repo}/web/`, base: linked };
  const { id, warnings } = await owner.call("agent.new", request);
  assert.match(String(warnings), /starts at the top/);
  const terminal = await owner.terminal(id);
  await owner.type(terminal, "test -e README.md && echo at the $((1 + 1))nd top\r");
  await owner.sees(terminal, /at the 2nd top/);
});

worldTest(
  "a repository in the worktree is named, and not stored as a pointer",
  plain,
  async (world) => {
    world.addSubmodule(world.repo, world.makeRepo("library"), "vendor");
    world.commit(world.repo, {});
    const { owner, id, tree } = await ownedAgent(world);
    world.git(tree, "init", "--quiet", "site [1]");
    world.commit(`${tree}/site [1]`, { "index.html": "Page\n" });
    world.git(tree, "init", "--quiet", "unborn");
    world.write(`${tree}/vendor/README.md`, "Edited\n");
    const { stdout, stderr } = await world.pond(["diff", id]);
    assert.equal(stdout, "");
    assert.match(stderr, /site \[1\]\/, unborn\/, vendor\/ are another git repository's/);
    const commit = { id, message: "Work" };
    await assert.rejects(owner.call("ship.commit", commit), { code: "only-other-repositories" });

    world.write(`${tree}/a.txt`, "a\n");
    const { sheet } = await granted(owner, "ship.commit", commit);
    assert.partialDeepStrictEqual(facts(sheet), {
      "Files": "a.txt",
      "Other git repositories, whose files are not included": "site [1]\nunborn\nvendor",
    });
    assert.equal(world.git(tree, "show", "--format=", "--name-only"), "a.txt");
  },
);
