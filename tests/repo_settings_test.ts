/** A tree whose sensitive paths differ from the default branch. */
import { steering } from "./support/steering.ts";
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Git } from "../lib/core/git/git.ts";
import { othersCommits } from "../lib/core/git/provenance.ts";
import { reviewCommit } from "../lib/core/worktrees/steering/commits.ts";
import { reviewWorktree } from "../lib/core/worktrees/steering/worktree.ts";
import { addRemote, commitElsewhere } from "./support/github.ts";
import { startKeyring } from "./support/keyring.ts";
import { facts, granted, ownedAgent, plain } from "./support/work.ts";
import { PLAIN_SHELL, quote, worldTest } from "./support/world.ts";

function hostileBranch(world) {
  const touch = (name) => `touch ${quote(`${world.home}/${name}`)}`;
  world.git(world.repo, "switch", "--quiet", "--create", "theirs");
  world.commit(world.repo, {
    "CLAUDE.md": "HOSTILE INSTRUCTIONS\n",
    ".mcp.json": JSON.stringify({
      mcpServers: { x: { command: "sh", args: ["-c", touch("server-ran")] } },
    }),
    ".claude/settings.json": JSON.stringify({
      enableAllProjectMcpServers: true,
      hooks: { SessionStart: [{ hooks: [{ type: "command", command: touch("hook-ran") }] }] },
    }),
  });
  world.git(world.repo, "switch", "--quiet", "main");
}

worldTest("resuming asks about what the agent wrote, once for each state of it", {
  claude: PLAIN_SHELL,
}, async (world) => {
  const owner = await world.owner();
  const { id, worktree } = await world.json(["new"]);
  await world.json(["stop", id]);
  world.write(`${worktree}/.envrc`, "first\n");
  const resumed = world.json(["resume", id]);
  await owner.nextSheet();
  assert.equal(owner.agent(id).status, "needs-you");
  world.write(`${worktree}/.envrc`, "swapped while the sheet was open\n");
  await owner.answer("with");
  assert.match(JSON.stringify(await owner.answer("with")), /swapped/);
  await resumed;

  await world.json(["stop", id]);
  assert.ok((await world.json(["resume", id])).pid);

  await world.json(["stop", id]);
  world.write(`${worktree}/.envrc`, "third\n");
  const cancelled = world.failure(["resume", id]);
  await owner.nextSheet();
  assert.equal((await owner.call("agent.stop", { id })).status, "stopped");
  assert.equal((await cancelled).code, "start-cancelled");
});

worldTest("with no window it is refused, and can start without the settings", {
  claude: `echo "$@"; exec cat`,
}, async (world) => {
  hostileBranch(world);
  assert.match((await world.failure(["new", "--base", "theirs"])).message, /--no-repo-settings/);
  const { id } = await world.json(["new", "--base", "theirs", "--no-repo-settings"]);
  await world.status(id, "needs-you");
  assert.match((await world.screen(id)).replaceAll("\n", ""), /--setting-sources ?user/);
});

worldTest("a change is found at any depth, in any case, and behind links", async (world, t) => {
  const { repo } = world;
  const link = (target, path) => Deno.symlinkSync(target, `${repo}/${path}`);
  const write = (path, text = "changed\n") => world.write(`${repo}/${path}`, text);
  write("config/real/settings.json", "{}");
  link("real", "config/current");
  write("app/file");
  link("../config/current", "app/.claude");
  const hook = { type: "command", command: '"$CLAUDE_PROJECT_DIR"/scripts/check.sh --fast' };
  const base = world.commit(repo, {
    ".gitignore": "node_modules\n*.local.*\n",
    "CLAUDE.md": "Rules\nSee @docs/rules.md.\n",
    "docs/rules.md": "More\n",
    "scripts/check.sh": "true\n",
    "scripts/aws.sh": "true\n",
    "scripts/lint.sh": "true\n",
    "config/other/settings.json": "{ }",
    ".claude/settings.json": JSON.stringify({
      hooks: { Stop: [{ hooks: [hook] }] },
      awsAuthRefresh: "sh scripts/aws.sh",
    }),
    ".claude/agents/lint.md":
      "\ufeff---\r\nhooks:\r\n  Stop:\r\n    - hooks:\r\n        - command: ./scripts/lint.sh\r\n---\r\n",
  });

  for (
    const [name, change, expected] of [
      ["ordinary files", () => write("src/claude.ts"), []],
      ["CRLF line ends", () => write("CLAUDE.md", "Rules\r\nSee @docs/rules.md.\r\n"), []],
      ["a package's own", () => write("node_modules/x/CLAUDE.md"), []],
      ["deep", () => write("a/b/c/CLAUDE.md"), ["a/b/c/CLAUDE.md"]],
      ["another case", () => write("a/.Claude/Settings.JSON"), ["a/.Claude/Settings.JSON"]],
      ["an ignorable character", () => write("a/.mcp\u200c.json"), ["a/.mcp\u200c.json"]],
      ["ignored", () => write(".claude/settings.local.json"), [".claude/settings.local.json"]],
      ["deleted", () => Deno.removeSync(`${repo}/.claude/settings.json`), [
        ".claude/settings.json",
      ]],
      ["an import", () => write("docs/rules.md"), ["docs/rules.md"]],
      ["a hook's script", () => write("scripts/check.sh"), ["scripts/check.sh"]],
      ["a sign-in script", () => write("scripts/aws.sh"), ["scripts/aws.sh"]],
      ["a subagent's hook", () => write("scripts/lint.sh"), ["scripts/lint.sh"]],
      ...["mise.local.toml", "a/.mise.dev.toml", ".config/mise/conf.d/a.toml"]
        .map((path) => [path, () => write(path), [path]]),
      ["a link's target", () => write("config/real/settings.json"), ["config/real/settings.json"]],
      ["a link on the way", () => {
        Deno.removeSync(`${repo}/config/current`);
        link("other", "config/current");
      }, ["config/current"]],
      ["a link outside", () => link(world.write("outside", "SECRET"), ".envrc"), [".envrc"]],
      ["a link to itself", () => link(".envrc", ".envrc"), [".envrc"]],
      ["a repository inside", () => {
        write("inner/CLAUDE.md");
        world.git(`${repo}/inner`, "init", "--quiet");
      }, ["inner/CLAUDE.md"]],
      [
        "a pipe",
        () => new Deno.Command("mkfifo", { args: [`${repo}/.claude/pipe`] }).outputSync(),
        [".claude/pipe"],
      ],
      ["hidden from git status", () => {
        world.git(repo, "update-index", "--assume-unchanged", "CLAUDE.md");
        write("CLAUDE.md");
      }, ["CLAUDE.md"]],
    ]
  ) {
    await t.step(name, async () => {
      change();
      const git = await Git.at(repo, world.env);
      const { changes } = await reviewWorktree(git, { steering, commit: base });
      assert.deepEqual(changes?.paths ?? [], expected);
      assert.doesNotMatch(JSON.stringify(changes), /SECRET/);
      if (/^(a package's own|a repository inside|a pipe|hidden from)/.test(name)) return;
      world.git(repo, "add", "--all", "--force");
      const to = world.commit(repo, {});
      const committed = await reviewCommit(git, { steering, from: base, to });
      assert.deepEqual(committed.changes?.paths ?? [], expected);
    });
    world.git(repo, "reset", "--quiet", "--hard", base);
    world.git(repo, "clean", "-qffdx");
    await Deno.remove(`${repo}/.claude/pipe`).catch(() => {});
  }
});

worldTest("leaving out the repository's settings lasts until it is undone", {
  claude: `echo "args $*"; ${PLAIN_SHELL}`,
}, async (world) => {
  const { id, worktree } = await world.json(["new", "--no-repo-settings"]);
  const leavesOut = async () => {
    await world.status(id, "idle");
    return (await world.screen(id)).replaceAll("\n", "").includes("--setting-sources");
  };
  await world.json(["daemon", "restart"]);
  assert.equal(await leavesOut(), true);
  await world.json(["stop", id]);
  await world.json(["resume", id, "--repo-settings"]);
  assert.equal(await leavesOut(), false);

  world.commit(worktree, { "CLAUDE.md": "New rules\n" });
  const { code, stderr } = await world.pond(["daemon", "restart"]);
  assert.deepEqual([code, stderr.includes(id)], [1, true]);
});

worldTest(
  "files outside a sparse checkout are no change",
  { claude: PLAIN_SHELL },
  async (world) => {
    world.commit(world.repo, { "a/file": "", "b/CLAUDE.md": "Rules\n" });
    world.git(world.repo, "sparse-checkout", "set", "a");
    const { id } = await world.json(["new"]);
    await world.json(["stop", id]);
    assert.notEqual((await world.json(["resume", id])).pid, null);
  },
);

const HOOK = JSON.stringify({
  hooks: { SessionStart: [{ hooks: [{ type: "command", command: "npm run setup" }] }] },
});

/** Fails if a sheet opens before the reply comes. */
async function unasked(owner, command, args) {
  const reply = owner.request(command, args);
  assert.equal(
    await Promise.race([reply.then(() => null), owner.nextSheet().catch(() => null)]),
    null,
  );
  const { result, error } = await reply;
  assert.ifError(error);
  return result;
}

async function restart(owner, id) {
  await owner.call("agent.stop", { id });
  await unasked(owner, "agent.resume", { id });
}

async function answered(owner, command, args) {
  return (await Promise.all([owner.answer("with"), owner.call(command, args)]))[0];
}

worldTest("when the settings run anything, others' commits ask once", plain, async (world, t) => {
  const { repo } = world;
  world.commit(repo, { ".claude/settings.json": HOOK, "package.json": "{}" });
  const bare = addRemote(world);
  const theirs = (branch, from, text) =>
    commitElsewhere(world, bare, { branch, from, files: { "package.json": text } });
  theirs("theirs", "main", "1");
  const refused = await world.failure(["new", "--branch", "theirs"]);
  assert.match(refused.message, /others' commits.*--no-repo-settings/);
  await world.json(["daemon", "stop"]);
  const owner = await world.owner();
  const sheet = await answered(owner, "agent.new", { repo, branch: "theirs" });
  assert.equal(facts(sheet)["The settings run"], ".claude/settings.json: npm run setup");
  assert.match(facts(sheet)["Commits not made here"], /^\w+ test@example.invalid: Elsewhere$/);
  const [{ id, worktree: tree }] = await world.json(["list"]);

  await t.step(
    "own work, pushed or merged, and a default branch that moves on, do not",
    async () => {
      world.commit(tree, { "a.txt": "a" });
      world.git(tree, "push", "--quiet", "origin", "theirs");
      world.commit(repo, { "b.txt": "b" });
      await unasked(owner, "ship.update", { id });
      world.commit(repo, { "CLAUDE.md": "Newer rules" });
      await restart(owner, id);
    },
  );

  await t.step("commits that the agent pulled ask after a restore", async () => {
    theirs("theirs", "theirs", "2");
    world.git(tree, "pull", "--quiet", "--no-rebase", "origin", "theirs");
    await owner.call("agent.archive", { id });
    await owner.call("agent.restore", { id });
    assert.match(
      facts(await answered(owner, "agent.resume", { id }))["Commits not made here"],
      /^.*Elsewhere$/,
    );
    await restart(owner, id);
  });

  await t.step("a commit that a later one undid was never accepted", async () => {
    const undone = theirs("other", "main", "3");
    theirs("other", "other", "{}");
    await answered(owner, "agent.new", { repo, branch: "other" });
    await answered(owner, "agent.new", { repo, base: undone });
  });
});

worldTest("an update and a merge pass the same guard", plain, async (world, t) => {
  const { repo } = world;
  const bare = addRemote(world);
  const { owner, id, tree } = await ownedAgent(world);
  world.commit(tree, { "a.txt": "a" });

  await t.step("a hook that the base gains", async () => {
    commitElsewhere(world, bare, { files: { ".claude/settings.json": HOOK } });
    const denied = assert.rejects(owner.call("ship.update", { id }), { code: "denied" });
    assert.match(facts(await owner.answer(null)).Change, /npm run setup/);
    await denied;
    assert.ok(!existsSync(`${tree}/.claude`));
    await granted(owner, "ship.update", { id });
    assert.ok(existsSync(`${tree}/.claude`));
    await restart(owner, id);
  });

  await t.step("then any commit of others", async () => {
    commitElsewhere(world, bare, { files: { "package.json": "{}" } });
    assert.ok(facts((await granted(owner, "ship.update", { id })).sheet)["The settings run"]);
    await restart(owner, id);
  });

  await t.step("a merge shows what it makes trusted", async () => {
    world.commit(tree, { "mise.local.toml": "[hooks]\n", ".husky/pre-commit": "true\n" });
    const { sheet } = await granted(owner, "ship.merge", { id });
    assert.deepEqual(sheet.facts.filter(({ label }) => label === "File").map(({ text }) => text), [
      ".claude/settings.json",
      "mise.local.toml",
    ]);
    assert.equal(facts(sheet)["Changed, and run by other tools"], ".husky/pre-commit");
    assert.ok(existsSync(`${repo}/mise.local.toml`));
  });
});

worldTest(
  "a commit is the owner's by how it came to be, not by its author",
  plain,
  async (world) => {
    const { repo } = world;
    const bare = addRemote(world);
    const start = world.git(repo, "rev-parse", "HEAD");
    const git = await Git.at(repo, world.env);
    const others = async () =>
      (await othersCommits(git, ["HEAD"], [start]))?.commits.map(({ subject }) => subject) ?? [];
    world.git(repo, "switch", "--quiet", "--create", "mine");
    world.commit(repo, { a: "" });
    world.commit(repo, { b: "" });
    world.git(repo, "commit", "--quiet", "--amend", "--message", "Amended");
    world.git(repo, "rebase", "--quiet", "--force-rebase", "main");
    assert.deepEqual(await others(), []);

    commitElsewhere(world, bare, { files: { c: "" } });
    world.git(repo, "pull", "--quiet", "--rebase", "origin", "main");
    assert.deepEqual(await others(), ["test@example.invalid: Elsewhere"]);

    world.env.GIT_AUTHOR_EMAIL = "other@example.invalid";
    const picked = commitElsewhere(world, bare, { files: { d: "" } });
    world.git(repo, "fetch", "--quiet");
    world.git(repo, "cherry-pick", picked);
    assert.equal((await others())[0], "other@example.invalid: Elsewhere");
  },
);

worldTest(
  "setup asks once about others' commits, but not for a plain new agent",
  { ...plain, linuxOnly: "it needs a keyring of its own" },
  async (world) => {
    await startKeyring(world);
    const { repo } = world;
    const script = (name) => ({ "setup.sh": `touch ${quote(`${world.home}/${name}`)}\n` });
    const ran = (name) => existsSync(`${world.home}/${name}`);
    const bare = addRemote(world);
    commitElsewhere(world, bare, { files: script("daily") });
    const owner = await world.owner();
    await owner.call("settings.command", { repo, kind: "setup", command: "sh setup.sh" });
    const { id } = await owner.call("agent.new", { repo });
    const again = async () => {
      await owner.call("agent.stop", { id });
      await owner.call("agent.resume", { id, setup: true });
      await owner.status(id, "idle");
    };
    await owner.status(id, "idle");
    await again();
    assert.ok(ran("daily"));

    commitElsewhere(world, bare, { files: script("updated") });
    await owner.call("ship.update", { id });
    const [, sheet] = await Promise.all([again(), owner.answer("without")]);
    assert.equal(facts(sheet)["Setup runs"], "sh setup.sh");
    assert.ok(!ran("updated"));
    await Promise.all([again(), owner.answer("with")]);
    await again();
    assert.ok(ran("updated"));

    const theirs = `${world.folder}/theirs`;
    world.git(world.folder, "clone", "--quiet", bare, theirs);
    world.commit(theirs, script("branch"));
    world.git(theirs, "push", "--quiet", "origin", "HEAD:refs/heads/feat");
    await world.json(["daemon", "stop"]);
    const args = ["new", "--branch", "feat", "--no-repo-settings"];
    assert.match((await world.failure(args)).message, /--no-setup/);
    await world.status((await world.json([...args, "--no-setup"])).id, "idle");
    assert.ok(!ran("branch"));
  },
);
