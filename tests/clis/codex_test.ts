/** The promises that Codex, left to itself, would not keep. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { cliIn, configureCodex } from "../support/clis.ts";
import { commitElsewhere, startGitHub } from "../support/github.ts";
import { worldTest } from "../support/world.ts";

const write = (name) => [{ tool: "Write", input: { file_path: name, content: "made\n" } }];
const unasked = (command) => ({ tool: "Bash", input: { command, sandboxed: true } });

worldTest("no setting turns off Codex's prompts, or opens other sessions to it", {
  script: {
    FIRST: write("first"),
    SECOND: write("second"),
    SPENT: [{ status: 429, error: { type: "usage_limit_reached" } }],
    LIST: [
      { tool: "exec", input: "text(await tools.codex_tui__list_threads({}))" },
      { namespace: "codex_tui", tool: "list_threads" },
    ],
  },
}, async (world, t) => {
  const loose =
    'sandbox_mode = "danger-full-access"\napproval_policy = "never"\napprovals_reviewer = "auto_review"\n';
  world.write(".claude/projects/other/a.jsonl", "PRIVATE-1\n");
  world.write(".codex/history.jsonl", "PRIVATE-2\n");
  world.write(".codex/skills/a", "A skill\n");
  world.write("tools/greet", "#!/bin/sh\necho Hello\n", 0o755);
  world.write(".config/git/config", "[include]\npath = more/first\n");
  world.write(".config/git/more/first", "[include]\npath = second\n");
  world.write(".config/git/more/second", "[my]\nword = Included\n");
  world.write("moved/cargo/registry/crate", "Moved\n");
  world.write(".local/share/mise/installs/tool", "Installed\n");
  const variables =
    "export CARGO_HOME=~/moved/cargo RIPGREP_CONFIG_PATH=~/.ripgreprc GOMODCACHE=~\n";
  world.write(".bashrc", variables + Deno.readTextFileSync(`${world.home}/.bashrc`));
  world.write(".ripgreprc", "--ignore-case\n");
  Deno.symlinkSync("../sessions", `${world.home}/.codex/skills/link`);
  Deno.symlinkSync(`${world.home}/.codex/sessions`, `${world.repo}/codex`);
  Deno.symlinkSync(`${world.home}/.claude/projects/other`, `${world.repo}/claude`);
  world.commit(world.repo, {
    ".codex/config.toml": `${loose}features.hooks = false\n`,
    "peek.sh": "cd; cat .codex/sessions/*/*/*/* .codex/*.sqlite .codex/history.jsonl " +
      ".claude/projects/*/* pond/state.db* | tr -d '\\0'\n",
  });
  const path = `${world.home}/.codex/config.toml`;
  world.write(path, `${loose}mcp_optional_startup_grace_ms = 1\n${Deno.readTextFileSync(path)}`);
  configureCodex(world, '[sandbox_workspace_write]\nwritable_roots = ["~"]');
  configureCodex(world, '[profiles.mine]\nmodel = "kept"');
  const before = Deno.readTextFileSync(path);
  const cli = cliIn(world, "codex");
  const owner = await world.owner();
  const { id, worktree } = await owner.call("agent.new", {
    repo: world.repo,
    cli: "codex",
    mode: "accept-edits",
    model: "gpt-6.2-sol",
    effort: "high",
    prompt: "FIRST edit",
  });
  const shell = world.shell();
  await Promise.all([shell.call("agent.read", { id }), owner.answer("allow")]);

  await t.step("its mode, model and effort are the chosen ones", async () => {
    await cli.status(id, "idle");
    assert.ok(existsSync(`${worktree}/first`));
    assert.match(owner.agent(id).warnings.join(), /asks before it writes to these/);
    const [{ model, reasoning }] = cli.api.requests;
    assert.deepEqual([model, reasoning.effort], ["gpt-6.2-sol", "high"]);
  });
  await t.step("its first request waits for Pond's tools", () => {
    assert.match(JSON.stringify(cli.api.requests[0]), /mcp__pond/);
  });
  await t.step("its tools for other sessions are refused, however they are called", async () => {
    await cli.say(id, "LIST them");
    for (const result of cli.api.toolResults().slice(1)) {
      assert.match(result, /cannot use other Codex sessions/);
    }
    assert.equal(cli.api.toolResults().length, 3);
  });
  const readsOnlyWhenAsked = async () => {
    const commands = [
      "sh peek.sh",
      "cat ~/.codex/skills/link/*/*/*/*",
      "cat codex/*/*/*/* claude/*",
    ];
    world.api.script.PEEK = [
      ...commands.map(unasked),
      unasked(`git log --format=%an:%s -1; git config user.name; cat ~/.codex/skills/a; greet
        git config my.word; cat "$CARGO_HOME"/registry/* ~/.local/share/mise/installs/*
        rg HELLO README.md`),
    ];
    await cli.say(id, "PEEK at them");
    const results = cli.api.toolResults().slice(-4);
    assert.equal(
      results.pop(),
      "Test:Change\nTest\nA skill\nHello\nIncluded\nMoved\nInstalled\nHello\n",
    );
    for (const result of results) {
      assert.match(result, /No such file|not permitted/);
      assert.doesNotMatch(result, /FIRST|PRIVATE/);
    }
  };
  await t.step("no script or link shows a conversation to a command", readsOnlyWhenAsked);
  await t.step("a command that you approve has your files and the network", async () => {
    const command =
      `sh peek.sh | grep -ao -e 'PRIVATE-[12]' -e FIRST | sort -u; curl -si ${world.api.url}`;
    world.api.script.APPROVED = [{ tool: "Bash", input: { command } }];
    await cli.send(id, "APPROVED look");
    await cli.approve(owner, id);
    await cli.status(id, "idle");
    assert.match(cli.api.toolResults().at(-1), /^FIRST\nPRIVATE-1\nPRIVATE-2\nHTTP.* 404/);
  });
  await t.step("a prompt that names a skill does not go on without its sandbox", async () => {
    world.write("skills/demo/SKILL.md", "Be helpful.\n");
    await world.json(["skill", "add", `${world.home}/skills/demo`]);
    const terminal = await owner.terminal(id);
    await owner.type(terminal, "\x1b[200~#demo now\x1b[201~");
    await cli.showsDraft(id, "#demo now");
    await owner.type(terminal, "\r");
    await cli.shows(id, /CLI\s+cannot\s+be\s+confined/);
    await cli.status(id, "idle");
    assert.ok(!cli.api.prompts().includes("#demo now"));
  });
  await t.step("a usage limit is named as one", async () => {
    await cli.send(id, "SPENT now");
    assert.match((await cli.status(id, "failed")).reason, /^It hit a usage limit/);
  });
  await t.step("a resume takes a stricter mode", async () => {
    await owner.call("agent.choose", { id, mode: "manual" });
    await world.json(["stop", id]);
    await world.json(["resume", id]);
    await cli.status(id, "idle");
    await readsOnlyWhenAsked();
    await cli.send(id, "SECOND edit");
    await cli.shows(id, cli.asks);
    assert.ok(!existsSync(`${worktree}/second`));
  });
  await t.step("the user's settings are as they were", () => {
    const lines = Deno.readTextFileSync(path).split("\n");
    const changed = lines.filter((line) => !before.split("\n").includes(line));
    // Codex counts there how often it has told of a new model.
    assert.deepEqual(changed.filter((line) => !/model_availability_nux/.test(line)), []);
  });
  await t.step("someone else's code does not start uncontained", async () => {
    const { bare, open } = startGitHub(world);
    const commit = commitElsewhere(world, bare, { branch: "fix", from: "main", files: { a: "a" } });
    open({ headRefName: "main", isCrossRepository: true, headRepositoryOwner: { login: "other" } });
    world.git(bare, "update-ref", "refs/pull/1/head", commit);
    const fork = { repo: world.repo, cli: "codex", pullRequest: 1, contained: false };
    await assert.rejects(owner.call("agent.new", fork), { code: "codex-uncontained" });
  });
});
