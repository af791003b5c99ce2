import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { openWindow } from "./browser.ts";

worldTest("a worktree's life in the window", { claude: PLAIN_SHELL }, async (world, t) => {
  const setup = 'echo setting up; test -e "$HOME/ready"';
  world.commit(world.repo, { "conductor.json": JSON.stringify({ scripts: { setup } }) });
  world.git(world.repo, "branch", "release");
  world.git(world.repo, "worktree", "add", "--quiet", "-b", "mine", `${world.home}/mine`);
  const editor = world.write("tools/edit", '#!/bin/sh\necho "$1" > "$HOME/opened"\n', 0o755);
  const ui = await openWindow(world);
  const { page } = ui;
  const field = (name) => page.getByRole("dialog").getByLabel(name, { exact: true });
  const button = (name) => page.getByRole("button", { name });
  const heading = (name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
  const named = (title) => ui.daemon.state.agents.find((agent) => agent.title === title);

  await t.step("an existing worktree is adopted from the form", async () => {
    await ui.chord("N");
    await field("Repository").fill("~/code/app");
    await field("Prompt").click();
    await ui.button("Pull request").click();
    await ui.button("Start").click();
    await page.getByRole("alert").getByText(/pull request's number/).waitFor();
    await ui.button("Existing worktree").click();
    await field("Worktree").click();
    await page.getByRole("option", { name: "mine" }).click();
    await page.keyboard.press("Enter");
    await heading("mine");
    assert.equal(named("mine").worktree, `${world.home}/mine`);
  });

  await t.step("a suggested command and the editor are each set by a guarded click", async () => {
    await ui.chord("Comma");
    await button(/from conductor.json/).click();
    await page.locator(".sheet").waitFor();
    await page.keyboard.press("Enter");
    await button(/from conductor.json/).click();
    assert.deepEqual(ui.sent("settings.command"), []);
    assert.ok((await ui.grant("Use this command")).includes(setup));
    await page.getByRole("textbox", { name: "Editor" }).fill(editor);
    await page.keyboard.press("Enter");
    await ui.grant("Use this editor");
    await ui.daemon.until(() => ui.daemon.state.editor === editor);
  });

  await t.step("a failed setup shows its output, and can be skipped or retried", async () => {
    await ui.command("new agent on an existing branch");
    await field("Branch").fill("release");
    await field("Prompt").press("Enter");
    await page.getByRole("tabpanel", { name: "Setup" }).getByText(/setup command failed/).waitFor();
    await ui.sees(/^setting up$/m);
    await ui.button("Start without setup").click();
    await page.getByRole("tabpanel", { name: "Claude" }).waitFor();
    await ui.daemon.status(named("release").id, "idle");

    await ui.command("restart agent with setup");
    await page.getByText(/setup command failed/).last().waitFor();
    world.write("ready", "");
    await ui.button("Retry setup").click();
    await page.getByRole("tabpanel", { name: "Claude" }).waitFor();
    await ui.daemon.status(named("release").id, "idle");
  });

  const { id, port, worktree } = named("release");

  await t.step("the run command is set in its tab, and starts and stops", async () => {
    await page.getByRole("tab", { name: "Run" }).click();
    await page.getByRole("textbox", { name: /run command/ }).fill("echo on $PORT; exec cat");
    await page.keyboard.press("Enter");
    await ui.grant("Use this command");
    await ui.button("Start the run command").click();
    await ui.sees(new RegExp(`^on ${port}$`, "m"));
    ui.dropped.add("link.open");
    await ui.button(`localhost:${port}`).click();
    await ui.chord("G");
    await page.getByText("Not running").waitFor();
    assert.deepEqual(ui.sent("link.open"), [{ url: `http://localhost:${port}/` }]);
  });

  await t.step("the editor opens the worktree", async () => {
    await ui.button("Open in editor").click();
    const opened = `${world.home}/opened`;
    await eventually(() => existsSync(opened) && Deno.readTextFileSync(opened) === `${worktree}\n`);
  });

  await t.step("an archived agent leaves the sidebar, and is found and restored", async () => {
    world.write(`${worktree}/notes.txt`, "unsaved\n");
    await ui.command("archive agent");
    await ui.row("release").waitFor({ state: "detached" });
    await ui.chord("O");
    await ui.command("release archived");
    await page.getByText("This agent is archived").waitFor();
    await button(/Worktrees 1 archived/).click();
    await page.getByText(/^\d+ kB on disk$/).waitFor();
    await ui.button("Restore release").click();
    await ui.row("release").waitFor();
    assert.equal(Deno.readTextFileSync(`${worktree}/notes.txt`), "unsaved\n");
  });

  await t.step("its next archive is measured anew", async () => {
    world.write(`${worktree}/large`, new Uint8Array(5_000_000).fill(1));
    await ui.button("Archive release").click();
    await ui.button("Restore release").waitFor();
    await page.getByText(/^5.* MB on disk$/).waitFor();
    await ui.button("Restore release").click();
    await ui.row("release").waitFor();
  });

  await t.step("deleting says what would be lost", async () => {
    await ui.button("Delete release").click();
    assert.match(await ui.grant("Delete"), /notes\.txt/);
    await ui.daemon.until(() => !ui.daemon.agent(id));
    await ui.row("release").waitFor({ state: "detached" });
  });
});
