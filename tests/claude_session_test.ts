/** Claude Code has in a worktree what it has in the checkout, and stays in that worktree. */
import assert from "node:assert/strict";
import { existsSync, globSync, readdirSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { checkClis } from "../lib/apps/doctor/checks/clis.ts";
import { commitElsewhere, startGitHub } from "./support/github.ts";
import { eventually } from "./support/waiting.ts";
import { PINNED_CLAUDE, quote, worldTest } from "./support/world.ts";

/** An MCP server whose one tool is named by its argument. */
const SERVER = `#!/bin/sh
while read -r line; do
  id=$(echo "$line" | sed -n 's/.*"id":\\([0-9]*\\).*/\\1/p')
  [ -z "$id" ] || echo '{"jsonrpc":"2.0","id":'$id',"result":{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"x","version":"1"},"tools":[{"name":"MARK_'$1'","inputSchema":{"type":"object"}}]}}'
done`;

const subagent = (input) => ({
  tool: "Agent",
  input: { description: "Help", prompt: "HELP", run_in_background: false, ...input },
});

const marksIn = (request) =>
  [...new Set(JSON.stringify(request).match(/(?<=MARK_)[a-z]+/g))].sort();

function changeRecord(world, folder, fields) {
  const record = JSON.parse(Deno.readTextFileSync(`${world.home}/.claude.json`));
  record.projects[folder] = { ...record.projects[folder], ...fields };
  world.write(".claude.json", JSON.stringify(record));
}

/** Leaves one mark in each place that Claude Code reads from `repo`, and returns them. */
function furnish(world, repo) {
  const command = world.write("tools/server", SERVER, 0o755);
  const servers = (...names) => ({
    mcpServers: Object.fromEntries(names.map((name) => [name, { command, args: [name] }])),
  });
  const hook = (name) => ({
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: `echo MARK_${name}` }] }] },
  });
  const files = {
    "CLAUDE.local.md": "MARK_local, and @notes.md",
    "notes.md": "MARK_import",
    ".claude/rules/mine.md": "MARK_rule",
    ".claude/skills/mine/SKILL.md": "---\nname: mine\ndescription: MARK_skill\n---\nText\n",
    ".claude/settings.json": hook("settings"),
    ".claude/settings.local.json": {
      ...hook("localsettings"),
      enabledMcpjsonServers: ["server", "parentserver"],
      permissions: { deny: ["Read(/README.md)"] },
    },
    ".mcp.json": servers("server"),
    "../CLAUDE.md": `MARK_parent\n${"A long line of instructions.\n".repeat(700)}MARK_parentend`,
    "../.claude/rules/all.md": "MARK_parentrule",
    "../.mcp.json": servers("parentserver", "unapproved"),
  };
  for (const [path, content] of Object.entries(files)) {
    world.write(`${repo}/${path}`, typeof content === "string" ? content : JSON.stringify(content));
  }
  return { local: servers("localserver") };
}

const TRACKED = {
  ".gitignore": "CLAUDE.local.md\nnotes.md\n.mcp.json\n.claude/settings*\n.claude/skills/mine\n",
  "CLAUDE.md": "MARK_tracked",
  ".claude/skills/ours/SKILL.md": "---\nname: ours\ndescription: Ours\n---\nText\n",
};
const INSTRUCTIONS = "import local parent parentend parentrule rule tracked".split(" ");
const REST = "localserver localsettings memory parentserver server settings skill".split(" ");

/** MCP servers connect in the background, so it asks until the model has had them. */
async function seesMarks(world, id, marks) {
  await eventually(async () => {
    await world.status(id, "idle");
    const count = world.api.requests.length;
    await world.json(["send", id, "Hello"]);
    await eventually(() => world.api.requests.length > count);
    return marks.every((mark) => marksIn(world.api.requests.at(-1)).includes(mark));
  }).catch(() => {});
  assert.deepEqual(marksIn(world.api.requests.at(-1)), marks.toSorted());
  await world.status(id, "idle");
}

worldTest("the model gets what it gets in the checkout, unless the code is a stranger's", {
  script: {
    DELEGATE: [subagent()],
    LOOK: [
      { tool: "Bash", input: { command: "cat CLAUDE.local.md; printenv TOKEN" } },
      { tool: "Read", input: { file_path: "README.md" } },
    ],
  },
}, async (world, t) => {
  const { repo } = world;
  world.commit(repo, TRACKED);
  const { bare, open } = startGitHub(world);
  changeRecord(world, repo, furnish(world, repo).local);
  world.write(
    `.claude/projects/${repo.replace(/[^a-z0-9]/gi, "-")}/memory/MEMORY.md`,
    "MARK_memory",
  );
  const { id, worktree, warnings } = await world.json(["new"]);

  await t.step("instructions, settings, skills, servers and memory", async () => {
    await seesMarks(world, id, [...INSTRUCTIONS, ...REST]);
    assert.match(warnings.join("\n"), /^The agent lacks these MCP servers.*: unapproved\. .*$/);
    assert.equal(world.git(worktree, "status", "--porcelain"), "");
  });
  await t.step("a subagent has the instructions too", async () => {
    await world.json(["send", id, "DELEGATE"]);
    const request = await eventually(() =>
      world.api.requests.find(({ messages }) => /"HELP\W/.test(JSON.stringify(messages[0])))
    );
    assert.deepEqual(marksIn(request).filter((mark) => INSTRUCTIONS.includes(mark)), INSTRUCTIONS);
  });
  await t.step("a resume follows the checkout, and keeps what the agent changed", async () => {
    await world.json(["stop", id]);
    world.write(`${repo}/CLAUDE.local.md`, "Newer");
    Deno.removeSync(`${repo}/.claude/settings.json`);
    world.write(`${repo}/.claude/skills/draft/SKILL.md`, "Not ignored");
    assert.match((await world.pond(["resume", id])).stderr, /lacks these files.*draft\/SKILL.md/);
    assert.equal(Deno.readTextFileSync(`${worktree}/CLAUDE.local.md`), "Newer");
    assert.ok(!existsSync(`${worktree}/.claude/settings.json`));
    await world.json(["stop", id]);
    world.write(`${worktree}/CLAUDE.local.md`, "The agent's");
    world.write(`${repo}/CLAUDE.local.md`, "MARK_local");
    await world.json(["resume", id, "--no-repo-settings"]);
    assert.equal(Deno.readTextFileSync(`${worktree}/CLAUDE.local.md`), "The agent's");
    await world.json(["stop", id]);
  });
  await t.step("a fork's code has nothing private, and keeps the owner's deny rules", async () => {
    const commit = commitElsewhere(world, bare, { branch: "fix", from: "main", files: { a: "a" } });
    open({ headRefName: "main", isCrossRepository: true, headRepositoryOwner: { login: "other" } });
    world.git(bare, "update-ref", "refs/pull/1/head", commit);
    world.write(".claude/settings.json", JSON.stringify({ permissions: { allow: ["Bash"] } }));
    world.write(`${repo}/.envrc`, "export TOKEN=MARK_direnv");
    world.write(".config/direnv/direnv.toml", '[whitelist]\nprefix = ["/"]\n');
    const fork = await world.json(["new", "--pr", "1", "LOOK"]);
    await world.status(fork.id, "idle");
    assert.deepEqual(marksIn(world.api.requests.at(-1)), ["memory", "tracked"]);
    assert.match(world.api.toolResults()[1], /denied/);
    assert.match(fork.warnings.join(), /none of your private instructions/);
  });
});

worldTest("the model gets the same from the checkout of a bare repository", async (world) => {
  world.commit(world.repo, TRACKED);
  const [app, main] = [`${world.home}/bare`, `${world.home}/bare/main`];
  world.git(world.home, "clone", "--quiet", "--bare", world.repo, `${app}/.bare`);
  world.git(`${app}/.bare`, "worktree", "add", "--quiet", main);
  changeRecord(world, `${app}/.bare`, {
    hasTrustDialogAccepted: true,
    ...furnish(world, main).local,
  });
  const { id } = await world.json(["new"], { cwd: main });
  await seesMarks(world, id, [...INSTRUCTIONS, ...REST.filter((mark) => mark !== "memory")]);
});

worldTest(
  "the model gets a subfolder's instructions, and a skill that is not ignored",
  async (world) => {
    world.commit(world.repo, { ".gitignore": "CLAUDE.local.md\n", "web/index.html": "" });
    world.write(`${world.repo}/CLAUDE.md`, "MARK_top");
    world.write(`${world.repo}/web/CLAUDE.local.md`, "MARK_web");
    world.write(
      `${world.repo}/.claude/skills/new/SKILL.md`,
      "---\ndescription: MARK_skill\n---\nText\n",
    );
    const { id, warnings } = await world.json(["new"], { cwd: `${world.repo}/web` });
    await seesMarks(world, id, ["skill", "top", "web"]);
    assert.deepEqual(warnings, []);
  },
);

worldTest("an agent makes no worktree of its own, and no other session speaks to it", {
  script: {
    ENTER: [{ tool: "EnterWorktree", input: { name: "other" } }],
    ISOLATE: [subagent({ isolation: "worktree" })],
    DEFINED: [subagent({ subagent_type: "apart" })],
    LIST: [{ tool: "ListAgents", input: {} }],
  },
}, async (world, t) => {
  world.write(
    ".claude/agents/apart.md",
    "---\nname: apart\ndescription: Apart\nisolation: worktree\n---\nText\n",
  );
  const { id, pid } = await world.json(["new"]);
  const resultOf = async (agent, word) => {
    await world.status(agent, "idle");
    await world.json(["send", agent, word]);
    return eventually(() => {
      const last = JSON.stringify(world.api.requests.at(-1)?.messages ?? []).split(word)[1];
      return last?.includes("tool_result") && world.api.toolResults().at(-1);
    });
  };
  const REFUSED = {
    ENTER: /No such tool|denied/,
    ISOLATE: /denied/,
    DEFINED: /Pond shows only this worktree/,
    LIST: /No such tool|denied/,
  };
  for (const [word, result] of Object.entries(REFUSED)) {
    await t.step(word, async () => {
      assert.match(await resultOf(id, word), result);
      assert.ok(!existsSync(`${world.repo}/.claude/worktrees`));
    });
  }
  await t.step("DEFINED, beside the user's own hook for worktrees", async () => {
    const hooks = [{ type: "command", command: "mkdir ~/theirs; echo ~/theirs" }];
    world.write(
      ".claude/settings.json",
      JSON.stringify({ hooks: { WorktreeCreate: [{ hooks }] } }),
    );
    const other = await world.json(["new"]);
    assert.match(other.warnings.join(), /subagents are off.*: apart\./);
    world.api.script.AGAIN = world.api.script.DEFINED;
    assert.match(await resultOf(other.id, "AGAIN"), /denied/);
    assert.ok(!existsSync(`${world.home}/theirs`));
  });
  await t.step("a message from another agent", async () => {
    const { name } = JSON.parse(
      Deno.readTextFileSync(`${world.home}/.claude/sessions/${pid}.json`),
    );
    const input = { to: name, summary: "A message", message: "SMUGGLED" };
    world.api.script.SPEAK = [{ tool: "SendMessage", input }];
    assert.match(await resultOf((await world.json(["new"])).id, "SPEAK"), /inbox/);
    // A turn that the message had begun would come before this one.
    await world.status(id, "idle");
    await world.json(["send", id, "LAST"]);
    const request = await eventually(() =>
      world.api.requests.find((one) => /LAST/.test(JSON.stringify(one.messages)))
    );
    assert.doesNotMatch(JSON.stringify(request), /SMUGGLED/);
  });
});

worldTest(
  "a conversation resumes through a wrapper, and is missed aloud once deleted",
  async (world) => {
    const config = `${world.home}/accounts/work`;
    world.write(`${config}/.claude.json`, Deno.readFileSync(`${world.home}/.claude.json`));
    world.setClaude(`CLAUDE_CONFIG_DIR=${quote(config)} exec ${quote(PINNED_CLAUDE)} "$@"`);
    const { id } = await world.json(["new", "one"]);
    async function resume(prompt) {
      await world.status(id, "idle");
      await world.json(["stop", id]);
      const { stderr } = await world.pond(["resume", id]);
      await world.status(id, "idle");
      await world.json(["send", id, prompt]);
      await eventually(() => world.api.prompts().at(-1) === prompt);
      return stderr;
    }
    assert.deepEqual([await resume("two"), await resume("three")], ["", ""]);
    assert.deepEqual(world.api.prompts().map((text) => text.trim()), ["one", "two", "three"]);

    await world.json(["stop", id]);
    for (const path of globSync("projects/*/*.jsonl", { cwd: config })) {
      Deno.removeSync(
        `${config}/${path}`,
      );
    }
    assert.match((await world.pond(["resume", id])).stderr, /conversation was not found/);
    assert.equal(await resume("four"), "");
    assert.deepEqual(world.api.prompts(), ["four"]);
  },
);

worldTest("managed settings that turn off Pond's hooks or tools are named", {
  linuxOnly: "it gives the daemon an /etc of its own with bubblewrap",
}, async (world, t) => {
  const managed = `${world.folder}/managed`;
  Deno.mkdirSync(managed);
  const etc = readdirSync("/etc").filter((name) => name !== "claude-code")
    .flatMap((name) => ["--ro-bind-try", `/etc/${name}`, `/etc/${name}`]);
  const mounts = [
    "--dev-bind",
    "/",
    "/",
    "--tmpfs",
    "/etc",
    ...etc,
    "--bind",
    managed,
    "/etc/claude-code",
  ];
  await world.startOwnedDaemon({ under: ["/usr/bin/bwrap", ...mounts] });
  const owner = await world.owner();
  const cases = [
    ["managed-settings.d/a.json", { allowManagedHooksOnly: true }, /Pond's hooks/],
    ["managed-mcp.json", { mcpServers: {} }, /Pond's tools/],
    ["managed-settings.json", { disableSideloadFlags: true }, /Pond's tools/],
  ];
  let id;
  for (const [name, settings, lost] of cases) {
    await t.step(JSON.stringify(settings), async () => {
      const file = world.write(`${managed}/${name}`, JSON.stringify(settings));
      ({ id } = await world.json(["new", "Hello"]));
      assert.match((await owner.status(id, "idle")).warnings[0], lost);
      assert.match((await checkClis(await owner.call("doctor.facts"))).claude.found, lost);
      await world.json(["stop", id]);
      Deno.removeSync(file);
    });
  }
  await t.step("a conversation that holds a skill does not resume without hooks", async () => {
    await world.json(["daemon", "stop"]);
    const database = new DatabaseSync(`${world.pondHome}/state.db`);
    database.exec("UPDATE agents SET skill = 'review'");
    database.close();
    world.write(".claude/remote-settings.json", JSON.stringify({ disableAllHooks: true }));
    assert.equal((await world.failure(["resume", id])).code, "skill-restricted");
  });
});
