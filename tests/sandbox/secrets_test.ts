/** What a skill gets of the secrets inside a project. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { toolUse } from "../../lib/clis/claude/tools.ts";
import { hidesSecrets } from "../../lib/core/sandbox/enter.ts";
import { withoutGitCredentials } from "../../lib/core/sandbox/git_credentials.ts";
import { checkTool } from "../../lib/features/skills/check_tool.ts";
import { REFUSALS } from "../../lib/features/skills/refusals.ts";
import { hideSecrets, shownSecrets } from "../../lib/features/skills/sandbox.ts";
import { steering } from "../support/steering.ts";
import { backEndTest, sceneTest, SECRET } from "./support.ts";

const HIDDEN = [
  ".env",
  "it's $an app/.ENV.local",
  ".envs/production/django",
  "cache/deep/.env",
  "config/master.key",
  "certs/a/b.pem",
  "local/linked",
];
const OPEN = [".env.test", ".env.example", ".envs/shared", "cache/built", "node_modules/a/.env"];

function plant(scene) {
  const { project, repo } = scene;
  const ignored = ".env\n*.local\ncache\n*.key\ncerts\nlocal\nnode_modules\n";
  scene.commit(project, {
    ".gitignore": ignored,
    ".env.test": "",
    ".envs/shared": "",
    "config/a": "",
  });
  scene.write(`${repo}/.worktreeinclude`, "*.key\r\ncerts/\r\nnode_modules/\r\n");
  for (const path of HIDDEN) scene.write(`${project}/${path}`, SECRET);
  for (const path of OPEN) scene.write(`${project}/${path}`, "open\n");
  scene.link("local/linked", `${project}/.env.link`);
  scene.git(project, "init", "--quiet", "nested");
  for (const folder of [repo, `${project}/nested`]) {
    scene.git(folder, "remote", "add", "origin", `https://${SECRET}@example.test/app.git`);
  }
  scene.git(repo, "config", "include.path", "more");
  scene.write(`${repo}/.git/more`, `[http]\n\textraHeader = Authorization: Basic ${SECRET}\n`);
  scene.git(repo, "config", "credential.helper", "store --file=.git/passwords");
  scene.write(`${repo}/.git/passwords`, SECRET);
  const pulled = `pull https://me:${SECRET}@example.test/app.git: Fast-forward`;
  scene.git(repo, "update-ref", "-m", pulled, "refs/heads/pulled", "HEAD");
}

backEndTest(
  "hides the project's secrets from commands, or says which it cannot",
  async (scene, backEnd) => {
    plant(scene);
    const sandbox = await scene.open(backEnd);
    if (!hidesSecrets(backEnd)) return assert.ok(shownSecrets(sandbox).includes(".env"));
    const search = ["grep", "-rlsF", SECRET, ".", `${scene.repo}/.git`];
    const inside = async (...command) => (await scene.run(sandbox.enter, ["", ...command])).out;
    const outside = (await scene.run(search[0], search.slice(1))).out;
    assert.equal(outside.trim().split("\n").length, HIDDEN.length + 5);
    assert.equal(await inside(...search), "");
    assert.equal(await inside("cat", ...OPEN), "open\n".repeat(OPEN.length));
    if (backEnd.name === "bubblewrap") {
      assert.equal(
        await inside("git", "remote", "get-url", "origin"),
        "https://example.test/app.git\n",
      );
    }

    Deno.removeSync(`${scene.project}/.env`);
    assert.equal(await inside("echo", "runs"), "runs\n");
    scene.write(`${scene.project}/.gitignore`, "");
    scene.write(`${scene.project}/.env.later`, SECRET);
    await hideSecrets(sandbox, scene.login);
    assert.equal(await inside(...search), "");
  },
);

sceneTest("the file tools reach no secret, even with no sandbox", async (scene) => {
  plant(scene);
  const sandbox = await scene.open(null);
  const check = (tool, input) =>
    checkTool(toolUse({ tool, input, cwd: scene.project }), { sandbox, steering }).refusal;
  const refused = REFUSALS["skill-secret"].message;
  for (const file_path of [...HIDDEN, ".env.link", "nested/.git/config"]) {
    for (const tool of ["Read", "Edit"]) {
      assert.equal(check(tool, { file_path }), refused, file_path);
    }
  }
  for (const file_path of OPEN) assert.equal(check("Read", { file_path }), undefined, file_path);
  assert.equal(check("Grep", { pattern: ".", glob: ".env" }), refused);
  assert.equal(check("Grep", { pattern: ".", path: "node_modules" }), undefined);
  assert.equal(check("Glob", { pattern: "**" }), undefined);
});

Deno.test("git's configuration loses its credentials and nothing else", () => {
  const plain = `[remote "a"]\n\turl = ssh://git@example.test:22/a.git\n\turl = git@example.test:a
\turl = https://example.test:8443/@scope/a\n[branch "token"]\n\tmerge = refs/heads/password
[credential]\n\thelper = osxkeychain\n`;
  const forms = [
    "\turl = https://T@example.test/a",
    "# url = https://me:T@example.test/a",
    "\turl = ssh://me:T@example.test/a",
    "\turl = https://me:a/T@example.test/a",
    "\tproxy = me:T@example.test:8080",
    '\tpushurl = "https://example.test/a?private=T"',
    '[url "https://me:T@example.test/"]',
    "[github] Token=T",
    "\tsmtpPass = a\\\nT",
    '\thelper = "!f() { echo password=T; }; f"',
  ];
  assert.equal(withoutGitCredentials(plain), plain);
  fc.assert(
    fc.property(fc.shuffledSubarray(forms), fc.constantFrom("\n", "\r\n"), (lines, end) => {
      const [kept, secret] = [plain, lines.join("\n")].map((text) => text.replaceAll("\n", end));
      const clean = withoutGitCredentials(kept + secret.replace(/\bT\b/g, SECRET));
      return clean.startsWith(kept) && !clean.includes(SECRET);
    }),
    { seed: 1 },
  );
});
