/** Choosing a back end, refusing a project, and the wrapper on its own. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { skillTools } from "../../lib/features/skills/mcp.ts";
import { confines, findBackEnd, probeSandbox } from "../../lib/core/sandbox/probe.ts";
import { runSkill } from "../../lib/features/skills/run_skill.ts";
import { closeSandbox } from "../../lib/features/skills/sandbox.ts";
import { writeSandboxFiles } from "../../lib/clis/claude/confinement.ts";
import { quote } from "../../lib/core/sandbox/shell.ts";
import { NOT_RUN } from "../../lib/clis/claude/wrapper.ts";
import { sessionWithClient } from "../support/mcp_client.ts";
import { BACK_END, backEndTest, NEEDS_BACK_END, refusal, sceneTest } from "./support.ts";

function wrapper(scene, mode) {
  const folder = scene.place.sessions;
  Deno.mkdirSync(folder, { recursive: true });
  const parts = writeSandboxFiles(folder, {
    login: scene.login,
    hook: ["/bin/echo", "asked"],
    ownServer: ["/bin/echo", "server"],
    mode,
  });
  return {
    parts,
    shell: (text, options) =>
      scene.run(parts.settings.env.CLAUDE_CODE_SHELL_PREFIX, [text], options),
    gate: () => scene.run(parts.hooks.PreToolUse[0].hooks[0].command, [], { input: "{}" }),
  };
}

backEndTest("passes the probe", async (scene, backEnd) => {
  assert.ok(await confines(backEnd, scene.folder));
});

sceneTest("the probe rejects a back end that fails, or that confines nothing", async (scene) => {
  for (
    const code of ["exit 1", "exit 0", 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"']
  ) {
    const program = scene.write("fake", `#!/bin/sh\n${code}\n`, 0o755);
    assert.equal(await confines({ name: "bubblewrap", program }, scene.folder), false, code);
  }
});

const NONO = findBackEnd("nono", Deno.env.toObject());

sceneTest("the probe rejects a nono that works but is too old", async (scene) => {
  for (const [version, passes] of [["0.79.9", false], ["0.100.0", true], ["unknown", false]]) {
    const code = `[ "$1" = --version ] && exec echo nono ${version}\nexec ${
      quote(NONO.program)
    } "$@"`;
    const program = scene.write("fake", `#!/bin/sh\n${code}\n`, 0o755);
    assert.equal(await confines({ name: "nono", program }, scene.folder), passes, version);
  }
}, { skip: NONO ? undefined : "nono is not installed" });

sceneTest("`skill run` passes on the exit code, and leaves only its workspace", async (scene) => {
  const { workspace, folder } = await scene.open(null);
  const login = { ...scene.login, PATH: Deno.env.get("PATH") };
  assert.ok((await probeSandbox(login, scene.place.scratch)).backEnd);
  const run = (code, project = scene.project) =>
    runSkill("demo", ["sh", "-c", code], { home: scene.place, project, login });
  assert.equal(await run('cp README.md "$POND_SKILL_WORKSPACE"; exit 7'), 7);
  assert.equal(await run("kill -TERM $$"), 143);
  assert.ok(existsSync(`${workspace}/README.md`));
  const uses = [...Deno.readDirSync(`${workspace}/..`)].filter(({ name }) =>
    name.startsWith("use-")
  );
  assert.deepEqual(uses.map(({ name }) => name), [folder.split("/").pop()]);

  const { home, pondHome, place } = scene;
  scene.write(".config/gh/hosts.yml", "");
  for (const project of ["/", home, `${home}/.ssh`, `${home}/.config`, pondHome, place.worktrees]) {
    await assert.rejects(run("true", project), refusal("sandbox-project"), project);
  }
}, NEEDS_BACK_END);

sceneTest(
  "with no skill the wrapper changes nothing, and keeps the user's own prefix",
  async (scene) => {
    const { shell, gate } = wrapper(scene, "off");
    assert.deepEqual(await shell('cat; echo "$HOME" >&2; exit 5', { input: "in" }), {
      code: 5,
      out: "in",
      err: `${scene.home}\n`,
    });
    assert.deepEqual(await gate(), { code: 0, out: "", err: "" });
    scene.login.CLAUDE_CODE_SHELL_PREFIX = `${
      scene.write("log", '#!/bin/sh\necho "$1|$2"', 0o755)
    } -v`;
    assert.equal((await wrapper(scene, "off").shell("a 'b'")).out, "-v|a 'b'\n");
  },
);

sceneTest("the wrapper runs nothing when its state is missing, damaged or stale", async (scene) => {
  const sandbox = await scene.open(BACK_END);
  const { shell, gate, parts } = wrapper(scene, sandbox);
  const mode = `${scene.place.sessions}/mode`;
  for (
    const spoil of [
      () => closeSandbox(sandbox),
      () => scene.write(mode, ""),
      () => Deno.remove(mode),
    ]
  ) {
    await spoil();
    assert.deepEqual(await shell("echo ran"), { code: 126, out: "", err: `${NOT_RUN}\n` });
    assert.equal((await gate()).out, "asked\n");
  }
  assert.equal((await shell("echo ran", { env: parts.ownServer.env })).out, "server\n");
}, NEEDS_BACK_END);

sceneTest("the wrapper grants only a new file for the current folder", async (scene) => {
  const { shell } = wrapper(scene, await scene.open(BACK_END));
  const save = (path) => shell(`true && pwd -P >| '${path.replaceAll("'", `'"'"'`)}'`);
  await save(`${scene.home}/claude-1-cwd`);
  assert.equal(Deno.readTextFileSync(`${scene.home}/claude-1-cwd`), `${scene.project}\n`);

  scene.link(`${scene.home}/target`, `${scene.home}/claude-2-cwd`);
  const existing = scene.write("claude-3-cwd", "kept");
  for (const path of [`${scene.home}/claude-2-cwd`, existing, `${scene.home}/target`]) {
    await save(path);
  }
  await shell(`true && pwd -P >| /tmp/$(touch ${quote(`${scene.home}/target`)})/claude-4-cwd`);
  assert.equal(Deno.readTextFileSync(existing), "kept");
  assert.ok(!existsSync(`${scene.home}/target`));
}, NEEDS_BACK_END);

Deno.test("a skill's tools are offered with their own schemas, and withdrawn", async () => {
  const own = { describe: () => ({ inputSchema: { type: "object" } }) };
  const { session, client } = await sessionWithClient({ own });
  const call = (name, args) => ({ content: [{ type: "text", text: `${name} ${args.path}` }] });
  const offer = (tools) => session.offer(skillTools({ tools, call }));

  const properties = { path: { type: "string" } };
  offer([{ name: "skill_a_b", inputSchema: { type: "object", properties, required: ["path"] } }]);
  const { inputSchema } = (await client.listTools()).tools[1];
  assert.deepEqual([inputSchema.properties, inputSchema.required], [properties, ["path"]]);
  const { content } = await client.callTool({ name: "skill_a_b", arguments: { path: "x" } });
  assert.equal(content[0].text, "skill_a_b x");
  offer([]);
  assert.deepEqual((await client.listTools()).tools.map(({ name }) => name), ["own"]);
  await client.close();
});
