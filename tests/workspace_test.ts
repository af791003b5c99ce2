/** A ready worktree: its source, included files, ports, commands and editor. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { addRemote, commitElsewhere, startGitHub } from "./support/github.ts";
import { eventually, isAlive } from "./support/waiting.ts";
import { ownedAgent, plain } from "./support/work.ts";
import { quote, worldTest } from "./support/world.ts";

async function ownerWith(world, commands) {
  const owner = await world.owner();
  await owner.call("project.add", { repo: world.repo });
  for (const [kind, command] of Object.entries(commands)) {
    await owner.call("settings.command", { repo: world.repo, kind, command });
  }
  return owner;
}

const SERVER =
  `Deno.serve({ hostname: "127.0.0.1", port: Deno.env.get("PORT") }, () => new Response(Deno.cwd()))`;

worldTest(
  "five agents get their files, start after setup and keep their ports",
  { ...plain, listens: true },
  async (world) => {
    world.commit(world.repo, {
      ".gitignore": ".env\nsecret.key\n",
      ".worktreeinclude": "\ufeff# Copied\r\n\r\n.env\r\nnotes.txt\r\n",
    });
    for (const path of ["apps/web/.env", "secret.key", "notes.txt"]) {
      world.write(`${world.repo}/${path}`, "KEY=1\n", 0o600);
    }
    const owner = await ownerWith(world, {
      setup: "cat apps/web/.env; echo port=$POND_PORT.; read line",
      run: `exec ${quote(Deno.execPath())} eval ${quote(SERVER)}`,
    });
    const agents = await Promise.all([1, 2, 3, 4, 5].map(() => world.json(["new"])));
    assert.equal(new Set(agents.map(({ port }) => Math.floor(port / 10))).size, 5);

    for (const { id, port, worktree } of agents) {
      const setup = await owner.terminal(id, "setup");
      await owner.sees(setup, new RegExp(`KEY=1[^]*port=${port}\\.`));
      assert.partialDeepStrictEqual(owner.agent(id), { status: "starting", pid: null });
      await owner.type(setup, "\r");
      await owner.status(id, "idle");
      assert.equal(Deno.statSync(`${worktree}/apps/web/.env`).mode & 0o777, 0o600);
      assert.ok(!existsSync(`${worktree}/secret.key`) && !existsSync(`${worktree}/notes.txt`));
    }
    const [{ id, port, worktree }] = agents;
    const served = () => fetch(`http://127.0.0.1:${port}`).then((reply) => reply.text());
    for (const _ of ["first", "again"]) {
      await owner.call("run.start", { id });
      await owner.sees(await owner.terminal(id, "run"), /Listening/);
      assert.equal(await served(), worktree);
      await owner.call("run.stop", { id });
      await owner.until(() =>
        owner.agent(id).terminals.some(({ kind, running }) => kind === "run" && !running)
      );
    }
    await world.killDaemon();
    const ports = (list) => Object.fromEntries(list.map(({ id, port }) => [id, port]));
    assert.deepEqual(ports(await world.json(["list"])), ports(agents));
  },
);

worldTest(
  "a block with a port in use is passed over",
  { ...plain, listens: true },
  async (world) => {
    const { port } = await world.json(["new"]);
    using _taken = Deno.listen({ hostname: "127.0.0.1", port: port + 19 });
    assert.ok(![port, port + 10].includes((await world.json(["new"])).port));
  },
);

worldTest("a failed setup can be retried, skipped or stopped", plain, async (world) => {
  const owner = await ownerWith(world, { setup: "test -e ready && echo ran >>runs" });
  const [one, other] = [await world.json(["new"]), await world.json(["new"])];
  assert.partialDeepStrictEqual(await owner.status(one.id, "failed"), {
    setupIsDue: true,
    pid: null,
  });
  world.write(`${one.worktree}/ready`, "");
  for (const _ of ["runs setup", "does not"]) {
    await world.json(["resume", one.id]);
    await world.status(one.id, "idle");
    await world.json(["stop", one.id]);
  }
  assert.equal(Deno.readTextFileSync(`${one.worktree}/runs`), "ran\n");
  await world.status(other.id, "failed");
  await world.json(["resume", other.id, "--no-setup"]);
  await world.status(other.id, "idle");

  await owner.call("settings.command", {
    repo: world.repo,
    kind: "setup",
    command: "sleep 600 & echo pid=$!.; wait",
  });
  const { id } = await world.json(["new"]);
  const [, pid] = await owner.sees(await owner.terminal(id, "setup"), /pid=(\d+)\./);
  assert.equal((await world.json(["stop", id])).status, "stopped");
  assert.ok(!isAlive(Number(pid)));
});

worldTest(
  "a repository's commands are offered, and never run by themselves",
  plain,
  async (world) => {
    const scripts = { setup: "touch ran", run: "touch ran" };
    world.commit(world.repo, {
      "conductor.json": `\ufeff${JSON.stringify({ scripts }, null, 2).replaceAll("\n", "\r\n")}`,
      ".superset/config.json": "{ not json",
      "package.json": JSON.stringify({ scripts: { dev: "vite" } }),
      "pnpm-lock.yaml": "",
    });
    const { owner, id, tree } = await ownedAgent(world);
    await owner.status(id, "idle");
    await assert.rejects(owner.call("run.start", { id }), { code: "no-run-command" });
    assert.ok(!existsSync(`${tree}/ran`));
    assert.deepEqual(
      (await owner.call("project.suggestions", { repo: world.repo })).map(Object.values),
      [
        ["setup", "touch ran", "conductor.json"],
        ["run", "touch ran", "conductor.json"],
        ["setup", "pnpm install", "package.json"],
        ["run", "pnpm run dev", "package.json"],
      ],
    );
    const named =
      "[scripts.run.test]\ncommand = 'test'\n[scripts.run.dev]\ncommand = 'dev'\ndefault = true";
    for (const run of ["run = 'dev'", named]) {
      const toml = `\ufeff[scripts]\nsetup = """\none\ntwo\n"""\n${run}\n`;
      world.write(`${world.repo}/.conductor/settings.toml`, toml.replaceAll("\n", "\r\n"));
      const found = await owner.call("project.suggestions", { repo: world.repo });
      assert.deepEqual(found.slice(0, 3).map(({ command }) => command), [
        "one\ntwo",
        "dev",
        "pnpm install",
      ]);
    }
  },
);

worldTest("an included file passes through no link that a branch holds", plain, async (world) => {
  world.commit(world.repo, { ".gitignore": ".env\n", ".worktreeinclude": ".env\n" });
  world.git(world.repo, "switch", "--quiet", "--create", "linked");
  Deno.symlinkSync(world.env.TMPDIR, `${world.repo}/apps`);
  world.commit(world.repo, {});
  world.git(world.repo, "switch", "--quiet", "main");
  world.write(`${world.repo}/apps/.env`, "KEY=1\n");
  await world.json(["new", "--branch", "linked"]);
  assert.ok(!existsSync(`${world.env.TMPDIR}/.env`));
});

worldTest(
  "an agent starts from a branch, here or on the remote, or in a worktree",
  plain,
  async (world) => {
    const bare = addRemote(world);
    const commit = commitElsewhere(world, bare, {
      branch: "theirs",
      from: "main",
      files: { "a.txt": "a\n" },
    });
    const remote = await world.json(["new", "--branch", "origin/theirs"]);
    assert.equal(
      world.git(remote.worktree, "rev-parse", "HEAD", "@{upstream}"),
      `${commit}\n${commit}`,
    );

    world.git(world.repo, "push", "--quiet", "origin", `${commit}:refs/heads/release`);
    assert.equal(
      world.git((await world.json(["new", "--base", "release"])).worktree, "rev-parse", "HEAD"),
      commit,
    );

    const mine = `${world.home}/my tree`;
    world.git(world.repo, "worktree", "add", "--quiet", "-b", "mine", mine);
    world.write(`${mine}/draft.txt`, "draft\n");
    assert.partialDeepStrictEqual(await world.json(["new", "--adopt", mine]), {
      worktree: mine,
      branch: "mine",
    });
    assert.equal(world.git(mine, "status", "--porcelain"), "?? draft.txt");

    const branches = world.git(world.repo, "branch");
    for (
      const [args, code] of [
        [["--branch", "main"], "branch-in-use"],
        [["--branch", "theirs"], "branch-in-use"],
        [["--branch", "absent"], "no-such-branch"],
        [["--adopt", mine], "not-adoptable"],
        [["--adopt", world.repo], "not-adoptable"],
        [["--pr", "1"], "not-github"],
        [["--pr", "1", "--branch", "x"], "one-source"],
      ]
    ) assert.equal((await world.failure(["new", ...args])).code, code, String(args));
    assert.deepEqual([world.git(world.repo, "branch"), (await world.json(["list"])).length], [
      branches,
      3,
    ]);
  },
);

worldTest("a pull request from a fork gets neither secrets nor setup", plain, async (world) => {
  world.commit(world.repo, { ".gitignore": ".env\nran\n", ".worktreeinclude": ".env\n" });
  world.write(`${world.repo}/.env`, "KEY=1\n");
  const { bare, open } = startGitHub(world);
  const owner = await ownerWith(world, { setup: "touch ran" });
  const commit = commitElsewhere(world, bare, {
    branch: "fix",
    from: "main",
    files: { "a.txt": "a\n" },
  });
  open({ title: "Ours", headRefName: "fix" });
  open({
    title: "Theirs",
    headRefName: "main",
    isCrossRepository: true,
    headRepositoryOwner: { login: "other" },
  });
  world.git(bare, "update-ref", "refs/pull/2/head", commit);

  for (
    const [number, title, branch, trusted] of [["1", "Ours", "fix", true], [
      "2",
      "Theirs",
      "pond/theirs",
      false,
    ]]
  ) {
    const [agent] = await Promise.all([
      world.json(["new", "--pr", number]),
      trusted && owner.answer("with"),
    ]);
    await owner.status(agent.id, "idle");
    assert.deepEqual([agent.title, agent.branch, world.git(agent.worktree, "rev-parse", "HEAD")], [
      title,
      branch,
      commit,
    ]);
    assert.deepEqual([".env", "ran"].map((name) => existsSync(`${agent.worktree}/${name}`)), [
      trusted,
      trusted,
    ]);
  }
  const fork = owner.state.agents[1];
  Deno.removeSync(fork.worktree, { recursive: true });
  for (const verb of ["archive", "restore", "resume"]) await world.json([verb, fork.id]);
  await world.status(fork.id, "idle");
  assert.ok(!existsSync(`${fork.worktree}/.env`) && !existsSync(`${fork.worktree}/ran`));
  assert.equal((await world.failure(["new", "--pr", "3"])).code, "no-such-pull-request");
});

worldTest("the editor gets the worktree as one argument", plain, async (world) => {
  const { owner, id, tree } = await ownedAgent(world);
  await assert.rejects(owner.call("settings.editor", { program: "absent" }), { code: "no-editor" });
  const opened = `${world.folder}/opened`;
  world.write(
    "tools/cursor",
    `#!/bin/sh\nprintf '%s|' "$@" >${opened}.new; mv ${opened}.new ${opened}\n`,
    0o755,
  );
  await owner.call("editor.open", { id });
  await eventually(() => existsSync(opened));
  assert.equal(Deno.readTextFileSync(opened), `${tree}|`);
});

worldTest(
  "agents made at once in several repositories share no port or folder",
  plain,
  async (world) => {
    const repos = [1, 2, 3, 4].map((number) => world.makeRepo(`code/${number}/app`));
    await world.json(["list"]);
    const shell = world.shell();
    const agents = await Promise.all(
      repos.map((repo) => shell.call("agent.new", { repo, title: "Same" })),
    );
    for (const field of ["port", "worktree"]) {
      assert.equal(
        new Set(agents.map((agent) => agent[field])).size,
        4,
      );
    }
  },
);

worldTest("an included file is copied only where the branch ignores it", plain, async (world) => {
  world.commit(world.repo, { ".gitignore": "link.env\n", ".worktreeinclude": "*.env\n" });
  world.write(`${world.repo}/.gitignore`, "*.env\n");
  world.write(`${world.repo}/secret.env`, "KEY=1\n");
  world.write("code/shared.env", "KEY=2\n");
  Deno.symlinkSync("../shared.env", `${world.repo}/link.env`);
  const { owner, id, tree } = await ownedAgent(world);
  assert.deepEqual([existsSync(`${tree}/secret.env`), Deno.readTextFileSync(`${tree}/link.env`)], [
    false,
    "KEY=2\n",
  ]);
  assert.match(JSON.stringify(await owner.call("feed.list", { agent: id })), /were not copied/);
});

worldTest(
  "an agent follows its renamed branch, and names a moved repository",
  plain,
  async (world) => {
    const { id, worktree } = await world.json(["new"]);
    world.git(worktree, "branch", "--move", "better");
    assert.equal((await world.json(["list"]))[0].branch, "better");
    await world.json(["stop", id]);
    Deno.renameSync(world.repo, `${world.repo}2`);
    const away = { cwd: "/" };
    assert.equal((await world.failure(["resume", id], away)).code, "project-gone");
    Deno.symlinkSync(`${world.repo}2`, world.repo);
    await world.json(["resume", id], away);
  },
);

worldTest("what a bare layout's list names arrives readable, or is named", plain, async (world) => {
  world.commit(world.repo, { ".gitignore": "*.env\nsecrets\nvault\n", "sample.txt": "sample\n" });
  const [app, main] = [`${world.home}/bare`, `${world.home}/bare/main`];
  world.git(world.home, "clone", "--quiet", "--bare", world.repo, `${app}/.bare`);
  world.write(`${app}/.git`, "gitdir: .bare\n");
  world.git(app, "worktree", "add", "--quiet", "main");
  world.write(`${main}/.worktreeinclude`, "*.env\nloose.txt\nvault/key\n");
  for (const path of ["a.env", "secrets/real", "loose.txt", "../vault/key"]) {
    world.write(`${main}/${path}`, `${path}\n`);
  }
  const links = {
    "unlisted.env": "secrets/real",
    "listed.env": `${main}/a.env`,
    "tracked.env": "sample.txt",
    "folder.env": "secrets",
    "dangling.env": "absent",
    "vault": "../vault",
  };
  for (const [path, target] of Object.entries(links)) Deno.symlinkSync(target, `${main}/${path}`);

  const { stdout, stderr } = await world.pond(["new", "--json"], { cwd: main });
  const { worktree } = JSON.parse(stdout);
  assert.deepEqual(
    ["a.env", "unlisted.env", "folder.env/real"].map((path) =>
      Deno.readTextFileSync(`${worktree}/${path}`)
    ),
    ["a.env\n", "secrets/real\n", "secrets/real\n"],
  );
  assert.deepEqual(
    ["listed.env", "tracked.env"].map((path) => Deno.readLinkSync(`${worktree}/${path}`)),
    ["a.env", "sample.txt"],
  );
  assert.match(stderr, /ignore them: loose.txt\.\n.*nothing: dangling.env\.\n.*: vault\/key\.\n$/);
  assert.equal(world.git(worktree, "status", "--porcelain"), "");
});

worldTest(
  "read shows the setup's screen while it runs, and after it failed",
  plain,
  async (world) => {
    const owner = await ownerWith(world, { setup: "echo fetching; read line; echo broken; false" });
    const { id } = await world.json(["new", "--title", "Task"]);
    const setup = await owner.terminal(id, "setup");
    await owner.sees(setup, /fetching/);
    assert.match((await world.json(["read", id])).text, /fetching/);
    await owner.type(setup, "\r");
    await owner.status(id, "failed");
    assert.match((await world.json(["read", id])).text, /broken/);
  },
);

worldTest("a restart says whose turn and whose Run it cut off", plain, async (world) => {
  const owner = await ownerWith(world, { run: "sleep 600" });
  const ids = [];
  for (const title of ["Working", "Serving", "Idle"]) {
    const { id } = await owner.call("agent.new", { repo: world.repo, title });
    ids.push((await owner.status(id, "idle")).id);
  }
  await owner.type(await owner.terminal(ids[0]), "printf '\\033]7501;state=working\\033\\\\'\r");
  await owner.status(ids[0], "working");
  await owner.call("run.start", { id: ids[1] });
  await owner.terminal(ids[1], "run");
  const { stderr } = await world.pond(["daemon", "restart"]);
  assert.match(stderr, new RegExp(`${ids[0]}: .* cut that off`));
  const warnings = async () =>
    (await world.json(["list"])).map(({ warnings }) =>
      warnings.filter((text) => text.includes("daemon")).join()
    );
  const [working, serving, idle] = await warnings();
  assert.match(working, /^Pond's daemon stopped while .* go on\.$/);
  assert.match(serving, /^The Run command stopped .* tab\.$/);
  assert.equal(idle, "");
  for (const id of ids) await world.status(id, "idle");
  await world.pond(["daemon", "restart"]);
  assert.deepEqual(await warnings(), ["", "", ""]);
});
