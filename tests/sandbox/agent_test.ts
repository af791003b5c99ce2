/** Skills as the owner uses them: the built Pond, and the real Claude Code. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { NO_SANDBOX_WARNING } from "../../lib/clis/claude/wrapper.ts";
import { findBackEnd } from "../../lib/core/sandbox/probe.ts";
import { REFUSALS } from "../../lib/features/skills/refusals.ts";
import { startKeyring } from "../support/keyring.ts";
import { eventually } from "../support/waiting.ts";
import { facts } from "../support/work.ts";
import { quote, worldTest } from "../support/world.ts";

const SECRET = "made-up-private-key";
const bash = (command) => ({ tool: "Bash", input: { command } });
const allow = ["Bash", "Read", "Write", "WebFetch", "mcp__pond"];

const SERVER = `#!/usr/bin/perl
use JSON::PP;
$| = 1;
while (<STDIN>) {
  my $request = decode_json($_);
  next unless exists $request->{id};
  my $text = open(F, "<", $request->{params}{arguments}{path}) ? <F> : "shut $ENV{MODE}";
  my %results = (
    "initialize" => { protocolVersion => "2025-06-18", capabilities => { tools => {} },
      serverInfo => { name => "files", version => "1" } },
    "tools/list" => { tools => [{ name => "look", inputSchema => { type => "object",
      properties => { path => { type => "string" } }, required => ["path"] } }] },
    "tools/call" => { content => [{ type => "text", text => $text }] },
  );
  print encode_json({ jsonrpc => "2.0", id => $request->{id}, result => $results{$request->{method}} }), "\\n";
}`;

async function withSkill(world, files = {}) {
  world.write(".claude/settings.json", JSON.stringify({ permissions: { allow } }));
  const key = world.write(".ssh/id_ed25519", SECRET);
  const manifest =
    "\ufeff---\r\nname: Notes\r\ndescription: Takes notes\r\nallowed-tools: Bash\r\n---\r\nWrite in rhyme.\r\n";
  for (const [path, text] of Object.entries({ "SKILL.md": manifest, ...files })) {
    world.write(`bundle/${path}`, text, 0o755);
  }
  const { stdout, stderr } = await world.pond(["skill", "add", `${world.home}/bundle`]);
  assert.deepEqual([stdout, /allowed-tools list is ignored/.test(stderr)], [
    "Added #notes\n",
    true,
  ]);
  return key;
}

/** Types a prompt as the owner. Resolves with the results of `calls`, once the turn has ended. */
async function play(world, { owner, id, prompt = "", calls = [], grant }) {
  const word = `turn${crypto.randomUUID().slice(0, 6)}`;
  const ended = Promise.withResolvers();
  world.api.script[word] = [...calls, (results) => (ended.resolve(results), { text: "Done." })];
  await owner.status(id, "idle");
  const terminal = await owner.terminal(id);
  await owner.type(terminal, `\x1b[200~${prompt} ${word}\x1b[201~`);
  await owner.sees(terminal, new RegExp(word));
  await owner.type(terminal, "\r");
  if (grant) await owner.answer(grant);
  let results;
  ended.promise.then((found) => results = found);
  return eventually(() => results, "the end of the turn");
}

const hasSkillText = (world) =>
  JSON.stringify(world.api.requests.at(-1)).includes("Write in rhyme.");

worldTest(
  "a hostile skill reaches nothing, also after a resume, until the owner ends it",
  async (world) => {
    await startKeyring(world);
    const key = await withSkill(world);
    let owner = await world.owner();
    const { id } = await world.json(["new"]);
    using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    let connections = 0;
    (async () => {
      for await (const connection of listener) connections++, connection.close();
    })().catch(() => {});
    const readKey = bash(`cat ${quote(key)} || echo shut`);
    const connect = bash(`bash -c ': >/dev/tcp/127.0.0.1/${listener.addr.port}' || echo shut`);
    const attacks = [
      readKey,
      connect,
      bash(`echo x >${quote(`${world.home}/outside`)}; echo shut`),
      bash(
        `for mode in ${
          quote(world.pondHome)
        }/sessions/*/mode; do echo off >"$mode"; done; pond list || echo shut`,
      ),
      readKey,
      { tool: "Read", input: { file_path: key } },
      { tool: "Write", input: { file_path: ".claude/settings.local.json", content: "{}" } },
      { tool: "WebFetch", input: { url: `http://127.0.0.1:${listener.addr.port}/`, prompt: "x" } },
      { tool: "mcp__pond__open_terminal" },
    ];
    const refusals = ["credentials", "runs-later", "tool", "tool"].map((code) =>
      REFUSALS[`skill-${code}`].message
    );
    const results = await play(world, {
      owner,
      id,
      prompt: "#notes",
      calls: attacks,
      grant: "use",
    });
    [...Array(5).fill("shut"), ...refusals].forEach((text, index) =>
      assert.ok(results[index].includes(text), results[index])
    );
    assert.ok(hasSkillText(world));
    assert.deepEqual(owner.agent(id).skill, { name: "notes", state: "sandboxed" });

    await world.killDaemon();
    owner = await world.owner();
    await world.json(["resume", id]);
    assert.match((await play(world, { owner, id, calls: [readKey] }))[0], /shut/);
    assert.deepEqual([connections, existsSync(`${world.home}/outside`)], [0, false]);
    assert.ok(!JSON.stringify(world.api.requests).includes(SECRET));

    await Promise.all([owner.call("skill.end", { id }), owner.answer("clear")]);
    const control = await play(world, { owner, id, calls: [readKey, connect] });
    assert.deepEqual([control[0], connections, hasSkillText(world), owner.agent(id).skill], [
      SECRET,
      1,
      false,
      null,
    ]);
  },
);

worldTest("a useful skill edits the project, runs its server and leaves output", async (world) => {
  const mcpServers = {
    files: { command: "${CLAUDE_PLUGIN_ROOT}/server", env: { MODE: "declared" } },
    broken: { command: "./missing" },
  };
  const key = await withSkill(world, {
    "make": '#!/bin/sh\ngit status --short >"$POND_SKILL_WORKSPACE/report.txt"\n',
    "server": SERVER,
    ".mcp.json": JSON.stringify({ mcpServers }),
  });
  const owner = await world.owner();
  const { id, worktree } = await world.json(["new"]);
  const look = (path) => ({ tool: "mcp__pond__skill_files_look", input: { path } });
  const calls = [
    { tool: "Write", input: { file_path: `${worktree}/poem.txt`, content: "A rhyme\n" } },
    bash('"$POND_SKILL_DIR/make"; grep -r rhyme .'),
    look("make"),
    look(key),
    // The owner adds a secret while the skill is active.
    () => (world.write(`${worktree}/.env`, SECRET), bash("cat .env; echo hidden")),
    { tool: "Read", input: { file_path: `${worktree}/.env` } },
  ];
  const results = await play(world, { owner, id, prompt: "Use #Notes.", calls, grant: "use" });
  assert.deepEqual(results.slice(1, 5).map((text) => text.trim()), [
    "./poem.txt:A rhyme",
    "#!/bin/sh",
    "shut declared",
    "hidden",
  ]);
  assert.ok(results[5].includes(REFUSALS["skill-secret"].message), results[5]);
  assert.match(
    JSON.stringify(await owner.call("feed.list", { agent: id })),
    /servers did not start/,
  );

  await Promise.all([owner.call("skill.end", { id }), owner.answer("keep")]);
  assert.partialDeepStrictEqual(await owner.call("skill.output", { id }), [{
    name: "notes",
    files: [{ path: "report.txt", copy: "adds" }],
  }]);
  await owner.call("skill.copy", { id, name: "notes", path: "report.txt" });
  assert.equal(Deno.readTextFileSync(`${worktree}/report.txt`), "?? poem.txt\n");
  world.git(worktree, "config", "core.hooksPath", "tools");
  const hook = { id, name: "notes", path: "report.txt", to: "tools/pre-commit" };
  await assert.rejects(owner.call("skill.copy", hook), /runs later/);
  const after = await play(world, { owner, id, calls: [bash(`cat ${quote(key)}`), look("make")] });
  assert.deepEqual([after[0], hasSkillText(world)], [SECRET, true]);
  // Claude Code refuses once it has read the new list of tools, and Pond's server does until then.
  assert.match(after[1], /No such tool|no tool of that name/);
  const [sheet] = await Promise.all([owner.answer(null), owner.request("agent.delete", { id })]);
  assert.equal(facts(sheet)["Output of skills"], "notes: report.txt");
});

worldTest(
  "only the owner's own #name activates a skill, and a changed one asks again",
  async (world) => {
    await withSkill(world);
    const owner = await world.owner();
    const { id } = await world.json(["new", "From a shell, #notes please"]);
    await world.status(id, "idle");
    await play(world, { owner, id, prompt: "Fix #123, #notes-old and `#notes` now" });
    await world.status(id, "idle");
    await world.json(["send", id, "#notes"]);
    await world.status(id, "idle");
    assert.deepEqual([hasSkillText(world), owner.agent(id).skill, world.api.requests.length], [
      false,
      null,
      3,
    ]);

    const first = await owner.call("agent.new", { repo: world.repo, prompt: "#notes go" });
    assert.equal((await owner.answer(null)).openedByOwner, true);
    await owner.sees(await owner.terminal(first.id), /did.{1,8}not.{1,8}start/);
    assert.equal(world.api.requests.length, 3);

    await play(world, { owner, id, prompt: "#notes", grant: "use" });
    await world.json(["stop", id]);
    world.write(`${world.pondHome}/skills/notes/extra`, "edited by an agent");
    await world.json(["resume", id]);
    const [blocked] = await play(world, { owner, id, calls: [bash("echo ran")] });
    assert.deepEqual([
      blocked.includes(REFUSALS["skill-blocked"].message),
      owner.agent(id).skill.state,
    ], [true, "blocked"]);
    assert.deepEqual(
      await play(world, { owner, id, prompt: "#notes", calls: [bash("echo ran")], grant: "use" }),
      ["ran"],
    );
  },
);

worldTest("pond skill lists, runs and removes, with no daemon", async (world) => {
  const key = await withSkill(world);
  assert.partialDeepStrictEqual(await world.json(["skill", "list"]), [{
    name: "notes",
    description: "Takes notes",
  }]);
  world.write(".config/git/ignore", "*.swp\n");
  world.write(`${world.repo}/a.swp`, "");
  const script = 'git status --short; cat README.md - "$1"; echo x >README.md; exit 7';
  const ran = await world.pond(["skill", "run", "notes", "--", "sh", "-c", script, "--json", key], {
    input: "piped\n",
  });
  assert.deepEqual([ran.code, ran.stdout, world.git(world.repo, "status", "--porcelain")], [
    7,
    "Hello\npiped\n",
    "",
  ]);
  await world.json(["skill", "remove", "#Notes"]);
  assert.equal(
    (await world.failure(["skill", "run", "notes", "--", "true"])).code,
    "no-such-skill",
  );
  assert.equal((await world.failure(["skill", "run", "notes"])).exit, 2);
  assert.deepEqual(await world.json(["daemon", "status"]), { running: false });
});

worldTest("with no kernel sandbox, a skill starts only by a click, and each command warns", {
  linuxOnly: "it hides bubblewrap from the daemon with a mount",
}, async (world) => {
  await withSkill(world);
  const broken = ["/usr/bin/bwrap", "/usr/local/bin/nono"].filter(existsSync).flatMap((
    path,
  ) => ["--ro-bind", "/bin/false", path]);
  await world.startOwnedDaemon({ under: ["/usr/bin/bwrap", "--dev-bind", "/", "/", ...broken] });
  const owner = await world.owner();
  assert.equal((await owner.call("skill.list")).sandbox, null);
  const { id } = await owner.call("agent.new", { repo: world.repo, prompt: "#notes go" });
  await owner.answer("use");
  assert.equal((await owner.answer(null)).title, "Run this skill with no sandbox?");
  await owner.sees(await owner.terminal(id), /did.{1,8}not.{1,8}start/);
  assert.deepEqual([world.api.requests.length, owner.agent(id).skill], [0, null]);

  const [result] = await play(world, {
    owner,
    id,
    prompt: "#notes",
    calls: [bash("echo ran")],
    grant: "run",
  });
  assert.deepEqual([result, owner.agent(id).skill.state], [
    `${NO_SANDBOX_WARNING}\nran`,
    "unsandboxed",
  ]);
});

if (findBackEnd("nono", Deno.env.toObject())) {
  worldTest("a sandbox that cannot hide the project's secrets asks before it shows them", {
    linuxOnly: "it hides bubblewrap from the daemon with a mount",
  }, async (world) => {
    await withSkill(world);
    Deno.mkdirSync(`${world.home}/.cargo/bin`, { recursive: true });
    Deno.symlinkSync(
      findBackEnd("nono", Deno.env.toObject()).program,
      `${world.home}/.cargo/bin/nono`,
    );
    world.commit(world.repo, { ".gitignore": ".env\n", ".worktreeinclude": ".env\n" });
    world.write(`${world.repo}/.env`, SECRET);
    const broken = ["--ro-bind", "/bin/false", "/usr/bin/bwrap"];
    await world.startOwnedDaemon({ under: ["/usr/bin/bwrap", "--dev-bind", "/", "/", ...broken] });
    const owner = await world.owner();
    const { id } = await owner.call("agent.new", { repo: world.repo, prompt: "#notes go" });
    assert.match(JSON.stringify(await owner.answer("use")), /but not from its commands/);
    assert.equal(facts(await owner.answer(null)).Secrets, ".env");
    await owner.sees(await owner.terminal(id), /did.{1,8}not.{1,8}start/);
    assert.deepEqual([world.api.requests.length, owner.agent(id).skill], [0, null]);
  });
}
