/** The gate and the copying of output, on a real disk with links. */
import assert from "node:assert/strict";
import { toolUse } from "../../lib/clis/claude/tools.ts";
import { REFUSALS } from "../../lib/features/skills/refusals.ts";
import { checkTool } from "../../lib/features/skills/check_tool.ts";
import {
  copyOutput,
  listOutput,
  outputIn,
  restoreReplaced,
} from "../../lib/features/skills/output.ts";
import { steering } from "../support/steering.ts";
import { refusal, sceneTest } from "./support.ts";

sceneTest("the gate judges a path by where it leads", async (scene) => {
  const { project, home } = scene;
  scene.link(scene.key, `${project}/key`);
  scene.link(`${home}/not-yet`, `${project}/dangling`);
  scene.link("loop", `${project}/loop`);
  scene.link(".git", `${project}/innocent`);
  scene.link("config", `${project}/.claude`);
  scene.link("../shared", `${project}/app/.claude`);
  scene.link(project, `${home}/shortcut`);
  scene.write(`${project}/CLAUDE.md`, "See @docs/rules.md\n");
  scene.write(`${project}/docs/rules.md`, "");
  scene.git(project, "config", "core.hooksPath", "tools/hooks");
  scene.login.PATH += `:${project}/bin`;
  const sandbox = await scene.open(null);
  scene.link(project, `${sandbox.workspace}/swappable`);
  scene.link(scene.key, `${sandbox.workspace}/key`);
  const check = (tool, file_path) =>
    checkTool(toolUse({ tool, input: { file_path }, cwd: project }), { sandbox, steering });

  for (
    const [tool, path, code] of [
      ["Write", `${home}/shortcut/new/file.ts`],
      ["Read", "key", "skill-credentials"],
      ["Read", `${sandbox.workspace}/key`, "skill-credentials"],
      ["Read", `${sandbox.workspace}/swappable/README.md`, "skill-outside"],
      ["Read", sandbox.workspace, "output-not-file"],
      ["Read", "/proc/self/cwd/README.md", "skill-tool-input"],
      ["Read", "loop", "skill-tool-input"],
      ["Write", "dangling", "skill-outside"],
      ...[
        "innocent",
        "config/settings.json",
        "app/.claude/x",
        "docs/rules.md",
        "tools/hooks/x",
        "bin/git",
      ]
        .map((path) => ["Write", path, "skill-runs-later"]),
    ]
  ) assert.deepEqual(check(tool, path), code ? { refusal: REFUSALS[code].message } : {}, path);

  const { path } = check("Read", scene.write(`${sandbox.workspace}/a/page.png`, "picture"));
  assert.match(path, /\/copies\/1\/page\.png$/);
  assert.equal(Deno.readTextFileSync(path), "picture");
});

sceneTest("output is listed and copied, but no link and nothing that runs later", async (scene) => {
  const sandbox = await scene.open(null);
  const { workspace, project } = sandbox;
  for (const path of ["README.md", ".envrc", "out/run.sh"]) {
    scene.write(`${workspace}/${path}`, "New\n", 0o755);
  }
  scene.link(scene.key, `${workspace}/key`);
  scene.link(`${scene.home}/.ssh`, `${workspace}/keys`);
  scene.link(scene.home, `${project}/away`);
  await scene.run("mkfifo", [`${workspace}/pipe`]);
  assert.deepEqual(await listOutput({ ...sandbox, steering }), {
    files: [
      { path: ".envrc", bytes: 4, copy: "runs-later" },
      { path: "README.md", bytes: 4, copy: "replaces" },
      { path: "out/run.sh", bytes: 4, copy: "adds" },
    ],
    truncated: false,
  });

  for (
    const [code, path, to, replace] of [
      ["output-exists", "README.md"],
      ["skill-runs-later", ".envrc"],
      ["skill-runs-later", "README.md", "a/.git/config"],
      ["output-blocked", "README.md", "../x"],
      ["output-blocked", "README.md", "away/x"],
      ["output-blocked", "README.md", "away", true],
      ...["key", "keys/id_ed25519", "pipe", "out", "../workspace/README.md", scene.key]
        .map((path) => ["output-not-file", path, "x"]),
    ]
  ) {
    await assert.rejects(
      copyOutput({ ...sandbox, steering }, { path, to, replace }),
      refusal(code),
      path,
    );
  }
  assert.equal(scene.git(project, "status", "--short"), "?? away");

  await copyOutput({ ...sandbox, steering }, { path: "out/run.sh" });
  await copyOutput({ ...sandbox, steering }, { path: "README.md", replace: true });
  assert.equal(Deno.readTextFileSync(`${project}/README.md`), "New\n");
  assert.equal(Deno.statSync(`${project}/out/run.sh`).mode & 0o111, 0);
});

sceneTest("a replaced file can be restored, and a copy says when it is stale", async (scene) => {
  const place = { ...await scene.open(null), steering };
  const [made, own] = [place.workspace, place.project].map((folder) => `${folder}/README.md`);
  const replace = () => copyOutput(place, { path: "README.md", replace: true });
  const restore = () => restoreReplaced(place, "README.md");
  const seen = async () => {
    const [{ files, replaced }] = await outputIn({ home: scene.place, steering }, place.project);
    return [Deno.readTextFileSync(own), files[0]?.copied, replaced.length];
  };
  scene.write(own, "My edits");
  Deno.chmodSync(own, 0o755);
  scene.write(made, "One");
  await replace();
  assert.deepEqual(await seen(), ["One", "current", 1]);
  scene.write(made, "Two");
  assert.deepEqual(await seen(), ["One", "stale", 1]);
  await replace();
  await restore();
  assert.deepEqual(await seen(), ["My edits", undefined, 0]);
  assert.equal(Deno.statSync(own).mode & 0o777, 0o755);
  await assert.rejects(restore(), refusal("output-not-kept"));

  await replace();
  scene.write(own, "Two, edited");
  Deno.removeSync(made);
  await restore();
  assert.deepEqual(await seen(), ["My edits", undefined, 1]);
  await restore();
  assert.deepEqual(await seen(), ["Two, edited", undefined, 1]);
});
