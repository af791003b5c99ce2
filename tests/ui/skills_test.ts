import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { workFolders } from "../../lib/features/skills/folders.ts";
import { homeAt } from "../../lib/os/home.ts";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { assertAccessible } from "./axe.ts";
import { openWindow } from "./browser.ts";

const MANIFEST = `---
name: notes
description: Takes <b>notes</b> of a meeting
allowed-tools: Bash
---
Write in rhyme.
`;

/** Types the mention as the owner, then reports the prompt as Claude Code's hook does. */
async function mention(ui, id, ...grants) {
  const self = await ui.inside(id);
  await ui.run("#notes");
  await ui.sees(/#notes\n/);
  const prompted = self.call("self.prompt", { text: "#notes" });
  for (const name of grants) await ui.page.getByRole("button", { name, disabled: false }).click();
  await prompted;
}

worldTest("skills, from adding one to its output", { claude: PLAIN_SHELL }, async (world, t) => {
  world.write("bundles/notes/SKILL.md", MANIFEST);
  world.write("bundles/broken/SKILL.md", "---\nname: broken\n");
  world.write("bundles/files/SKILL.md", "Finds files.\n");
  world.write("bundles/files/.mcp.json", '{"mcpServers":{"look":{"command":"./look\u202e"}}}');
  const ui = await openWindow(world);
  const { page } = ui;
  const { id, worktree } = await ui.add("Minutes");
  const skill = (name) => page.getByRole("article", { name });
  const sign = (words) => page.locator(".skill-chip", { hasText: words }).waitFor();

  await t.step("the page adds skills, and says what it refused and ignores", async () => {
    await ui.command("go to skills");
    await page.getByText("No skills yet").waitFor();
    await page.getByRole("heading", { name: /The sandbox works here, with \w+/ }).waitFor();
    await ui.run("~/nowhere");
    await page.getByText("neither a folder nor a git address").waitFor();

    world.write(`${world.pondHome}/skills/torn/README.md`, "No manifest");
    await page.getByLabel("Folder or git address").fill("~/bundles");
    await ui.button("Add").click();
    await page.getByText("Added #files, #notes.").waitFor();
    await page.getByText("broken was not added. The front matter").waitFor();
    assert.match(await skill("#notes").innerText(), /Takes <b>notes<\/b>[^]*Its allowed-tools/);
    assert.match(await skill("#files").innerText(), /look: \.\/look<U\+202E>/);
    assert.match(await skill("#torn").innerText(), /Damaged/);
    await assertAccessible(ui);
  });

  await t.step("a git address adds one too", async () => {
    const repo = world.makeRepo("code/skills", { files: { "files/SKILL.md": "Finds more.\n" } });
    await page.getByLabel("Folder or git address").fill(pathToFileURL(repo).href);
    await page.keyboard.press("Enter");
    await page.getByText("Replaced #files.").waitFor();
    await skill("#files").getByText("Finds more.").waitFor();
  });

  await t.step("removing one asks first", async () => {
    await ui.button("Remove #torn").click();
    await ui.grant("Remove skill");
    await skill("#torn").waitFor({ state: "detached" });
    assert.equal(existsSync(`${world.pondHome}/skills/torn`), false);
  });

  await t.step("the header and the overview show that the sandbox is on", async () => {
    await ui.show("Minutes");
    await mention(ui, id, "Use the skill");
    await sign("Sandbox on");
    await ui.chord("O");
    await page.locator(".card", { hasText: "Sandbox on#notes" }).waitFor();
    await assertAccessible(ui);
  });

  await t.step("a skill that changed is blocked after a resume, and says what to do", async () => {
    await ui.show("Minutes");
    await world.json(["stop", id]);
    await sign("Sandbox on resume");
    world.write(`${world.pondHome}/skills/notes/extra`, "Edited");
    await world.json(["resume", id]);
    await sign("Skill blocked");
    await page.locator(".bar", { hasText: "Type #notes in a prompt" }).waitFor();
    await assertAccessible(ui);
  });

  await t.step("output is copied into the project, but for what runs later", async () => {
    const { workspace } = workFolders(homeAt(world.pondHome), {
      project: worktree,
      name: "notes",
    });
    for (const path of ["a.txt", "b.txt", "docs/c.txt", "README.md", ".envrc"]) {
      world.write(`${workspace}/${path}`, "Made");
    }
    await page.locator(".skill-chip").click();
    const row = (path) => page.locator(".output-file", { hasText: path });
    assert.match(await row(".envrc").innerText(), /Refused/);
    assert.equal(await row(".envrc").getByRole("button").count(), 0);
    await assertAccessible(ui);

    await ui.button("Copy a.txt").click();
    await row("a.txt").getByText("Copied").waitFor();
    await ui.button("Copy 2 new files").click();
    await row("docs/c.txt").getByText("Copied").waitFor();
    const read = (path) => Deno.readTextFileSync(`${worktree}/${path}`);
    assert.deepEqual(["b.txt", "docs/c.txt", "README.md"].map(read), ["Made", "Made", "Hello\n"]);

    world.write(`${workspace}/a.txt`, "Made again");
    await ui.button("List the output again").click();
    await row("a.txt").getByText("copy is stale").waitFor();
    await ui.button("Update a.txt").click();
    await eventually(() => read("a.txt") === "Made again");
  });

  await t.step("ending it offers to clear the context, and keeps its output", async () => {
    await ui.command("end skill");
    assert.match(await ui.grant("End, and keep the context"), /End, and clear the context/);
    await page.getByRole("heading", { name: "No skill is active" }).waitFor();
    assert.equal(await page.locator(".skill-chip").count(), 0);
    await ui.button("Replace README.md").click();
    const readme = () => Deno.readTextFileSync(`${worktree}/README.md`);
    await page.getByText("Replace the project's file?").waitFor();
    assert.equal(readme(), "Hello\n");
    await ui.grant("Replace the file");
    await eventually(() => readme() === "Made");
    await ui.button("Restore README.md").click();
    await eventually(() => readme() === "Hello\n");
  });
});

worldTest("with no kernel sandbox, the page and the agent both warn", {
  claude: PLAIN_SHELL,
  linuxOnly: "it hides bubblewrap from the daemon with a mount",
}, async (world) => {
  world.write(`${world.pondHome}/skills/notes/SKILL.md`, MANIFEST);
  const broken = ["/usr/bin/bwrap", "/usr/local/bin/nono"].filter(existsSync)
    .flatMap((path) => ["--ro-bind", "/bin/false", path]);
  await world.startOwnedDaemon({ under: ["/usr/bin/bwrap", "--dev-bind", "/", "/", ...broken] });
  const ui = await openWindow(world);
  const { page } = ui;
  const { id } = await ui.add("Minutes");
  await ui.show("Minutes");
  await mention(ui, id, "Use the skill", "Run with no sandbox");
  await page.locator(".skill-chip", { hasText: "No sandbox" }).waitFor();
  await page.locator(".bar.failed").getByRole("button", { name: "End skill" }).waitFor();
  await assertAccessible(ui);

  await ui.button("Skills").click();
  await page.getByText("user namespaces").waitFor();
  await page.getByRole("article").getByRole("button", { name: "Minutes" }).waitFor();
  await assertAccessible(ui);
});
