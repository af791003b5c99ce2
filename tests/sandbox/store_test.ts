import { steering } from "../support/steering.ts";
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { openSandbox } from "../../lib/features/skills/sandbox.ts";
import { MAX_BUNDLE_BYTES, MAX_BUNDLE_FILES } from "../../lib/features/skills/limits.ts";
import { listSkills, loadSkill, removeSkill, skillNames } from "../../lib/features/skills/store.ts";
import { refusal, sceneTest } from "./support.ts";

const SKILL = { "SKILL.md": "Body\n" };
const names = ({ added }) => added.map(({ name }) => name);

sceneTest("a skill is added, replaced, listed and removed", async (scene) => {
  const source = scene.source({
    "Skill.md": "Body\n",
    "bin/run": "#!/bin/sh\n",
    ".git/config": "",
    "Icon\r": "",
    ".venv/bin/python": "",
  });
  scene.link("bin", `${source}/tools`);
  const [first] = (await scene.add(source)).added;
  const { bundle, info } = await loadSkill(scene.place, "demo");
  assert.deepEqual(first, { ...info, replaced: false, notes: [] });
  assert.deepEqual(bundle.map(({ path, executable }) => [path, executable]), [
    ["Skill.md", false],
    ["bin/run", true],
    ["tools/run", true],
  ]);

  const [second] = (await scene.add(`${scene.source(SKILL)}/SKILL.md`)).added;
  assert.deepEqual([second.replaced, second.files], [true, 1]);
  scene.link(scene.key, `${scene.pondHome}/skills/demo/key`);
  assert.match((await listSkills(scene.place))[0].problem, /link that leads outside/);

  await assert.rejects(removeSkill(scene.place, "../worktrees"), refusal("no-such-skill"));
  await removeSkill(scene.place, "demo");
  await assert.rejects(removeSkill(scene.place, "demo"), refusal("no-such-skill"));
  assert.deepEqual([...Deno.readDirSync(`${scene.pondHome}/skills`)], []);
});

sceneTest("a bundle that is refused leaves the installed one as it was", async (scene) => {
  await scene.add(scene.source(SKILL));
  const before = await listSkills(scene.place);
  const many = (folder) => {
    for (let n = 0; n < MAX_BUNDLE_FILES; n++) Deno.writeTextFileSync(`${folder}/${n}`, "");
  };
  for (
    const [code, spoil] of [
      ["skill-link", (folder) => scene.link(scene.key, `${folder}/a`)],
      ["skill-link", (folder) => scene.link("../..", `${folder}/a/up`)],
      ["skill-link", (folder) => scene.link("missing", `${folder}/a`)],
      ["skill-link", (folder) => scene.link(".", `${folder}/loop`)],
      ["skill-odd-file", (folder) => scene.run("mkfifo", [`${folder}/pipe`])],
      ["skill-odd-file", (folder) => scene.write(`${folder}/a\nb`, "")],
      ["skill-too-large", (folder) => scene.write(`${folder}/${"a/".repeat(17)}b`, "")],
      [
        "skill-too-large",
        (folder) => Deno.truncate(scene.write(`${folder}/a`, ""), MAX_BUNDLE_BYTES),
      ],
      ["skill-too-large", many],
      ["skill-none-found", (folder) => Deno.remove(`${folder}/SKILL.md`)],
      ["skill-source", (folder) => Deno.remove(folder, { recursive: true })],
    ]
  ) {
    const folder = scene.source({ "SKILL.md": "Changed\n" });
    await spoil(folder);
    await assert.rejects(scene.add(folder), refusal(code), `${spoil}`);
  }
  assert.deepEqual(await listSkills(scene.place), before);
});

sceneTest("a repository's skills are added with no program run", async (scene) => {
  const ran = `${scene.home}/ran`;
  const repo = scene.makeRepo("skills.git", {
    files: {
      "skills/one/SKILL.md": "One\n",
      "skills/one/example/SKILL.md": "A file of one\n",
      ".claude/skills/one/SKILL.md": "Another\n",
      "skills/two/SKILL.md": "Two\n",
      "skills/leaky/SKILL.md": "Leaky\n",
      ".gitattributes": "* filter=run\n",
    },
  });
  scene.link(scene.key, `${repo}/skills/leaky/key`);
  scene.link("SKILL.md", `${repo}/skills/two/README.md`);
  scene.commit(repo, {});
  scene.git(repo, "config", "--global", "filter.run.smudge", `touch "${ran}"`);
  scene.git(repo, "config", "uploadpack.packObjectsHook", `touch "${ran}";`);

  const result = await scene.add(`file://${repo}`);
  assert.deepEqual(result.added.map(({ name, files }) => [name, files]), [["one", 2], ["two", 2]]);
  assert.deepEqual(result.refused.map(({ folder }) => folder), [
    "skills/leaky",
    ".claude/skills/one",
  ]);
  assert.deepEqual(await skillNames(scene.place), ["one", "two"]);
  assert.ok(!existsSync(ran));
  assert.deepEqual([...Deno.readDirSync(`${scene.pondHome}/skills/.downloads`)], []);

  const single = scene.makeRepo("Lone Skill.git", { files: SKILL });
  assert.deepEqual(names(await scene.add(`file://${single}`)), ["lone-skill"]);
  await assert.rejects(scene.add(`file://${scene.repo}`), refusal("skill-none-found"));
  await assert.rejects(scene.add(`file://${scene.home}/none`), refusal("git-unreachable"));
});

sceneTest("what runs is what was hashed, whatever is edited afterwards", async (scene) => {
  await scene.add(scene.source(SKILL));
  const skill = await loadSkill(scene.place, "demo");
  const { place: home, project, login } = scene;
  const open = () => openSandbox(skill, { home, steering, project, login, backEnd: null });
  scene.write(`${scene.pondHome}/skills/demo/SKILL.md`, "Edited\n");
  assert.notEqual((await loadSkill(home, "demo")).info.hash, skill.info.hash);

  const [{ bundle }] = await Promise.all([open(), open(), open()]);
  assert.equal(Deno.readTextFileSync(`${bundle}/SKILL.md`), "Body\n");
  scene.write(`${bundle}/planted`, "");
  assert.equal((await open()).bundle, bundle);
  assert.deepEqual([...scene.files(bundle).values()], ["Body\n"]);
});

sceneTest("a skill that is only linked is named, and not passed over in silence", async (scene) => {
  const source = scene.source({ "plain/SKILL.md": "Plain\n" });
  scene.link(scene.source(SKILL), `${source}/linked`);
  const { added, refused } = await scene.add(source);
  assert.deepEqual([added.map(({ name }) => name), refused.map(({ folder }) => folder)], [
    ["plain"],
    ["linked"],
  ]);
});

sceneTest("adding says what a skill needs, and what it will not be able to read", async (scene) => {
  const { added: [plan, review] } = await scene.add(scene.source({
    "plan/SKILL.md": "---\ncompatibility: Needs\n  pandoc\n---\nSee ../review/list.md.\n",
    "plan/docs/more.md": "Run ../../review/check, read ../SKILL.md, import '../../utils'\n",
    "review/SKILL.md": "Review\n",
    "review/check": "",
    "review/list.md": "",
  }));
  assert.deepEqual([plan.notes[0], review.notes], ["It says that it needs: Needs pandoc", []]);
  assert.match(plan.notes[1], /not be able to read: \S*review\/list.md\b.*review\/check\b/);
  assert.doesNotMatch(plan.notes[1], /utils|SKILL/);
});

sceneTest("a collection of 900 skills is added, and the limit is named", async (scene) => {
  const source = scene.source({ "0/SKILL.md": "Body\n" });
  const fill = (from, to) => {
    for (let n = from; n < to; n++) scene.write(`${source}/${n}/SKILL.md`, "Body\n");
  };
  fill(1, 900);
  assert.equal((await scene.add(source)).added.length, 900);
  fill(900, 5001);
  await assert.rejects(scene.add(source), /at most 5,000 skills/);
});
