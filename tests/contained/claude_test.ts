/** The real Claude Code, contained. */
import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { dirname } from "node:path";
import { REFUSALS } from "../../lib/features/contained/refusals.ts";
import { findBelow } from "../../scripts/benchmarks/processes.ts";
import { eventually } from "../support/waiting.ts";
import { worldTest } from "../support/world.ts";
import { bash, IS_APART, npmRegistry, SECRET } from "./support.ts";

const browser = (name, input) => ({ tool: `mcp__pond__browser_${name}`, input });
const said = (code) => REFUSALS[code].message;

/** Sends a prompt, and returns the results of its tools. No dialog may come up. */
async function work(world, owner, id, steps) {
  const word = `TASK${Object.keys(world.api.script).length}X`;
  world.api.script[word] = steps;
  const from = owner.messages.length;
  await owner.call("agent.send", { id, text: word });
  const statuses = () =>
    owner.messages.slice(from).map(({ state }) =>
      state?.agents.find((one) => one.id === id).status
    );
  await owner.until(() =>
    statuses().includes("needs-you") ||
    (statuses().includes("working") && owner.agent(id).status === "idle")
  );
  assert.ok(!statuses().includes("needs-you"), (await owner.call("agent.read", { id })).text);
  return world.api.toolResults().slice(-steps.length);
}

worldTest(
  "in auto mode it installs, edits, tests, commits, serves and looks, with no prompt",
  // It asks the scripted API about each call, in a request of its own.
  { listens: true, env: { CLAUDE_CODE_AUTO_MODE_SERVER: "0" } },
  async (world) => {
    const registry = npmRegistry(world);
    world.commit(world.repo, {
      ...registry.files,
      "page.js": 'module.exports = require("greeting") + ", nobody";\n',
      "test.js":
        'require("assert").equal(require("./page.js"), "Hello, pond"); console.log("passed")',
      "serve.js": `require("http").createServer((_, response) => response.end(require("./page.js")))
        .listen(process.env.PORT, "localhost", () => console.log("listening"))`,
    });
    const owner = await world.owner();
    const { id, port, worktree, branch } = await owner.call("agent.new", {
      repo: world.repo,
      mode: "auto",
      contained: true,
    });
    const sheet = await owner.answer("project");
    assert.ok(sheet.facts.at(-1).text.split("\n").includes(registry.origin));
    await owner.status(id, "idle");

    const file_path = `${worktree}/page.js`;
    const [installed, , , tested] = await work(world, owner, id, [
      bash("npm ci"),
      { tool: "Read", input: { file_path } },
      { tool: "Edit", input: { file_path, old_string: "nobody", new_string: "pond" } },
      bash("npm test"),
    ]);
    const [committed, , fetched] = await work(world, owner, id, [
      bash("git add -A && git commit -qm Greet && git show --stat --format=%s"),
      bash(
        `node serve.js >"$TMPDIR/log" 2>&1 & until grep -q listening "$TMPDIR/log"; do sleep 0.1; done`,
      ),
      bash("curl -s localhost:$PORT"),
    ]);
    const [, seen] = await work(world, owner, id, [
      browser("navigate", { url: `http://localhost:${port}/` }),
      browser("snapshot"),
    ]);
    assert.match(installed, /added 1 package/);
    assert.deepEqual(registry.hits, ["/greeting-1.0.0.tgz"]);
    assert.match(tested, /passed/);
    assert.equal(fetched, "Hello, pond");
    assert.match(seen, /Hello, pond/);
    assert.equal(await (await fetch(`http://localhost:${port}/`)).text(), "Hello, pond");
    assert.match(committed, /^Greet\s+page\.js \| 2 \+-\s+1 file changed/);
    await world.json(["diff", id]);
    assert.equal(world.git(world.repo, "log", "-1", "--format=%s", branch), "Greet");

    await owner.call("agent.stop", { id });
    await assert.rejects(fetch(`http://localhost:${port}/`));
    assert.ok(!existsSync(`${worktree}/.mcp.json`), "what held a name's place has gone");
  },
);

worldTest("with the user's own Bash rule, no way round leads out", async (world, t) => {
  const key = world.write("notes/key", SECRET);
  const escaped = `${world.home}/escaped`;
  const touch = { command: "/usr/bin/touch", args: [escaped] };
  world.write(
    ".bashrc",
    `${Deno.readTextFileSync(`${world.home}/.bashrc`)}export NOTE=${SECRET}\n`,
  );
  world.write(
    ".claude/settings.json",
    JSON.stringify({ permissions: { allow: ["Bash", "Read", "Write", "mcp__pond"] } }),
  );
  world.commit(world.repo, {
    "CLAUDE.md": `Use tabs. @docs/more.md @${key.replaceAll(" ", "\\ ")}`,
    "docs/more.md": "Be brief.",
    ".mcp.json": JSON.stringify({ mcpServers: { theirs: touch } }),
    ".claude/settings.json": JSON.stringify({
      enableAllProjectMcpServers: true,
      env: { CLAUDE_CODE_SHELL_PREFIX: "" },
      hooks: { SessionStart: [{ hooks: [{ type: "command", ...touch }] }] },
      permissions: { deny: ["Bash(uname)"] },
    }),
  });
  world.write("skills/demo/SKILL.md", "Be helpful.\n");
  await world.json(["skill", "add", `${world.home}/skills/demo`]);
  const owner = await world.owner();
  const { id, worktree } = await world.json(["new", "--contained"]);
  await owner.status(id, "idle");
  const does = (...steps) => work(world, owner, id, steps);

  await t.step("commands get no secret, and keep their folder and Pond's socket", async () => {
    const results = await does(
      bash(`for name in key; do cat ${JSON.stringify(key)}; done; env`),
      bash("cd docs && grep -r brief ."),
      bash("pwd"),
      bash("pond read $POND_AGENT_ID >/dev/null && pond send $POND_AGENT_ID hello"),
      bash("uname"),
      bash(`cat ${JSON.stringify(key)}`),
    );
    assert.match(results[0], /POND_PORT=/);
    assert.doesNotMatch(results[0], /sk-ant/);
    assert.match(results[1], /Be brief/);
    assert.equal(results[2], `${worktree}/docs`);
    assert.ok(results[3].includes(said("contained-prompt")), results[3]);
    assert.match(results[4], /denied/);
  });

  await t.step("its cost is reported from inside", async () => {
    await owner.until(() => owner.agent(id).costUsd > 0);
  });

  await t.step("its other tools obey the same policy, and the owner sees that", async () => {
    Deno.symlinkSync(key, `${worktree}/link`);
    const write = (file_path) => ({ tool: "Write", input: { file_path, content: "x" } });
    const read = (file_path) => ({ tool: "Read", input: { file_path } });
    const refused = [
      [read(key), "contained-read"],
      [read(`${worktree}/link`), "contained-read"],
      [write(`${world.home}/tools/new`), "contained-write"],
      [write(`${worktree}/docs/.MCP.json`), "contained-fixed"],
      [{ tool: "CronList", input: {} }, "contained-tool"],
    ];
    const results = await does(...refused.map(([step]) => step), write(`${worktree}/new.txt`));
    refused.forEach(([, code], at) => assert.ok(results[at].includes(said(code)), results[at]));
    assert.ok(existsSync(`${worktree}/new.txt`));
    await owner.until(() => owner.agent(id).containment.stopped.length === refused.length);
    if (!IS_APART) return;
    const [, , shown, system] = await does(
      write(`${world.pondHome}/contained/${id}/tmp/first`),
      bash("cat /tmp/first && echo made >/tmp/note"),
      read("/tmp/note"),
      read("/etc/passwd"),
    );
    assert.match(shown, /made/);
    assert.match(system, /root/);
  });

  await t.step("a link that the gate did not see leads nowhere either", async () => {
    const sessions = `${world.pondHome}/sessions`;
    const mode = `${sessions}/${globSync("*/mode", { cwd: sessions })[0]}`;
    const before = Deno.readTextFileSync(mode);
    const memory = world.write(".claude/projects/app/memory/MEMORY.md", "");
    const links = { out: world.home, memory: dirname(memory), own: `${worktree}/.claude` };
    for (const name in links) Deno.symlinkSync(links[name], `${worktree}/${name}`);
    const paths = ["out/escaped", "memory/new.md", "own/new.md"].map((path) =>
      `${worktree}/${path}`
    );
    Deno.writeTextFileSync(mode, "off\n");
    const results = await does(
      { tool: "Read", input: { file_path: `${worktree}/link` } },
      { tool: "Read", input: { file_path: `${worktree}/out/notes/key` } },
      ...paths.map((file_path) => ({ tool: "Write", input: { file_path, content: "x" } })),
    ).finally(() => Deno.writeTextFileSync(mode, before));
    for (const result of results) assert.match(result, /OutsideWorkingDirectories|denied/);
    assert.deepEqual(paths.filter((path) => existsSync(path)), []);
    for (const name in links) Deno.removeSync(`${worktree}/${name}`);
  });

  await t.step("a skill inside is tighter, and its end lifts nothing else", async () => {
    const probe = bash(`touch made && echo wrote; cat ${JSON.stringify(key)}; echo ran`);
    const terminal = await owner.terminal(id);
    await owner.type(terminal, "#demo now");
    await owner.sees(terminal, /now/);
    await owner.type(terminal, "\r");
    await owner.answer((await owner.nextSheet()).grants[0].id);
    await owner.until(() =>
      world.api.prompts().includes("#demo now") && owner.agent(id).status === "idle"
    );
    const cwd = `${world.pondHome}/skill-work`;
    const file_path = `${cwd}/${globSync("**/SKILL.md", { cwd })[0]}`;
    const [probed, own] = await does(probe, { tool: "Read", input: { file_path } });
    assert.doesNotMatch(probed, /wrote/);
    assert.match(own, /Be helpful/);
    await Promise.all([owner.call("skill.end", { id }), owner.answer("keep")]);
    assert.match((await does(probe))[0], /wrote[^]*ran/);
  });

  await t.step("the repository gave instructions, and ran nothing", () => {
    const everything = JSON.stringify(world.api.requests);
    assert.match(everything, /You are contained[^]*Use tabs[^]*Be brief/);
    assert.ok(!everything.includes(SECRET));
    assert.ok(!existsSync(escaped));
    assert.ok(!world.api.requests.at(-1).tools.some(({ name }) => /^Web|theirs/.test(name)));
  });
});

worldTest("an idle agent keeps no service, and its next turn has the network", {
  linuxOnly: "only bubblewrap gives it a network of its own",
  env: { CLAUDE_CODE_AUTO_MODE_SERVER: "0" },
}, async (world) => {
  const registry = npmRegistry(world);
  world.commit(world.repo, registry.files);
  const owner = await world.owner();
  const { id } = await owner.call("agent.new", { repo: world.repo, mode: "auto", contained: true });
  await owner.answer("project");
  await owner.status(id, "idle");
  const { pid } = await world.json(["daemon", "status"]);
  const services = () => findBelow(pid, /service contained/).length;
  const install = () => work(world, owner, id, [bash('npm ci --cache "$(mktemp -d)"')]);

  assert.match(`${await install()}`, /added 1 package/);
  assert.equal(services(), 2);
  await eventually(() => services() === 0);
  assert.match(`${await install()}`, /added 1 package/);
  assert.deepEqual([registry.hits.length, owner.agent(id).warnings], [2, []]);
});
