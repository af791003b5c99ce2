/** A tree whose sensitive paths differ from the default branch. */
import { steering } from "./support/steering.ts";
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Git } from "../lib/core/git/git.ts";
import { sensitiveChanges } from "../lib/core/worktrees/steering/changes.ts";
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

worldTest("the owner sees the difference, and chooses no, without or with", async (world) => {
  hostileBranch(world);
  const owner = await world.owner();
  const effects = () =>
    ["hook-ran", "server-ran"].filter((name) => existsSync(`${world.home}/${name}`));
  const isSteered = () => JSON.stringify(world.api.requests.at(-1)).includes("HOSTILE");
  const args = ["new", "--base", "theirs", "hello there"];

  const [denied, sheet] = await Promise.all([world.failure(args), owner.answer(null)]);
  assert.equal(denied.exit, 3);
  assert.ok(
    sheet.facts.some(({ form, text }) => form === "diff" && text.includes("+HOSTILE INSTRUCTIONS")),
  );
  assert.deepEqual(await world.json(["list"]), []);
  assert.doesNotMatch(world.git(world.repo, "branch"), /pond/);

  const [without] = await Promise.all([world.json(args), owner.answer("without")]);
  await world.status(without.id, "idle");
  assert.deepEqual([effects(), isSteered()], [[], false]);

  const [accepted] = await Promise.all([world.json(args), owner.answer("with")]);
  await world.status(accepted.id, "idle");
  assert.ok(effects().includes("hook-ran") && isSteered());
});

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
    "config/other/settings.json": "{ }",
    ".claude/settings.json": JSON.stringify({ hooks: { Stop: [{ hooks: [hook] }] } }),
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
      const found = await sensitiveChanges(await Git.at(repo, world.env), {
        steering,
        commit: base,
      });
      assert.deepEqual(
        found ? [...found.shown.map(({ path }) => path), ...found.notShown] : [],
        expected,
      );
      assert.doesNotMatch(JSON.stringify(found), /SECRET/);
    });
    world.git(repo, "reset", "--quiet", "--hard");
    world.git(repo, "clean", "-qffdx");
    await Deno.remove(`${repo}/.claude/pipe`).catch(() => {});
  }
});

worldTest("leaving out the repository's settings lasts until it is undone", {
  claude: `echo "args $*"; ${PLAIN_SHELL}`,
}, async (world) => {
  const { id } = await world.json(["new", "--no-repo-settings"]);
  const leavesOut = async () => {
    await world.status(id, "idle");
    return (await world.screen(id)).replaceAll("\n", "").includes("--setting-sources");
  };
  await world.json(["daemon", "restart"]);
  assert.equal(await leavesOut(), true);
  await world.json(["stop", id]);
  await world.json(["resume", id, "--repo-settings"]);
  assert.equal(await leavesOut(), false);

  world.commit(world.repo, { "CLAUDE.md": "New rules\n" });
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
