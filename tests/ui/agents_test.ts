import assert from "node:assert/strict";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { openWindow } from "./browser.ts";

const options = { claude: PLAIN_SHELL };

worldTest("the new-agent form", options, async (world, t) => {
  world.git(world.repo, "branch", "release");
  const ui = await openWindow(world);
  const { page } = ui;
  const { keyboard } = page;
  const field = (name) => page.getByRole("dialog").getByLabel(name, { exact: true });

  await t.step("keeps the prompt when the folder is no repository", async () => {
    await keyboard.press("Enter");
    await field("Repository").fill("~/tools");
    await field("Prompt").fill("first task");
    await keyboard.press("Enter");
    await page.getByRole("alert").getByText(/git repository/).waitFor();
    await keyboard.press("Escape");
    await ui.chord("N");
    assert.equal(await field("Prompt").inputValue(), "first task");
  });

  await t.step("keeps a prompt that fails after it has left the form", async () => {
    await keyboard.press("ControlOrMeta+Enter");
    await keyboard.type("second task");
    await page.getByText("1 failed").waitFor();
    await keyboard.press("Escape");
    await page.getByText("“first task” did not start.").waitFor();
    await ui.button("Edit").click();
    assert.equal(await field("Prompt").inputValue(), "first task");
    await page.getByText("“second task” did not start.").waitFor();
  });

  await t.step("completes a path, and starts five agents in a row", async () => {
    await field("Repository").fill("~/co");
    await page.getByRole("option", { name: "code", exact: true }).waitFor();
    await keyboard.press("Tab");
    await page.getByRole("option", { name: "app git repository" }).waitFor();
    await keyboard.press("Tab");
    assert.equal(await field("Repository").inputValue(), "~/code/app");
    await keyboard.press("ControlOrMeta+Enter");
    for (const prompt of ["two", "three", "four"]) {
      await keyboard.type(prompt);
      await keyboard.press("ControlOrMeta+Enter");
    }
    await field("Title").fill("The last");
    await field("Start from").fill("rel");
    await page.getByRole("option", { name: "release" }).click();
    await keyboard.type("five");
    await keyboard.press("Shift+Enter");
    await keyboard.type("lines");
    await keyboard.press("Enter");
    await page.getByRole("heading", { level: 1, name: "The last" }).waitFor();
    await page.locator(".xterm textarea:focus").waitFor({ state: "attached" });

    const prompts = ui.sent("agent.new").slice(-5).map(({ prompt }) => prompt);
    assert.deepEqual(prompts, ["first task", "two", "three", "four", "five\nlines"]);
    await eventually(async () => await page.locator(".agent-row").count() === 5);
    const agents = await world.json(["list"]);
    assert.equal(agents.find(({ title }) => title === "The last").base, "release");
  });

  await t.step("starts in a subfolder, and shows what was skipped", async () => {
    world.commit(world.repo, { "packages/web/a.txt": "" });
    world.git(world.repo, "remote", "add", "origin", `${world.home}/gone`);
    await ui.chord("N");
    await field("Repository").fill("~/code/app/packages/web");
    await field("Start from").fill("");
    await field("Prompt").fill("in a package");
    await keyboard.press("Enter");
    await page.locator(".agent-project", { hasText: "app/packages/web" }).waitFor();
    const warnings = page.getByRole("list", { name: "Warnings" });
    await warnings.getByText(/could not fetch main from origin/).waitFor();

    world.git((await world.json(["list"])).at(-1).worktree, "init", "--quiet", "site");
    await ui.chord("D");
    await page.getByText(/site\/ are another git repository's/).waitFor();
    await ui.button("Dismiss warnings").click();
    await warnings.waitFor({ state: "detached" });
  });
});

worldTest("agents that need the user", options, async (world, t) => {
  const ui = await openWindow(world);
  const { page, desktop } = ui;
  const [one, two, three] = [await ui.add("one"), await ui.add("two"), await ui.add("three")];
  const heading = (name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
  const become = async (agent, state, word) => {
    await ui.report(agent.id, state);
    await ui.row(agent.title).getByText(word, { exact: true }).waitFor();
  };
  await ui.show("one");

  await t.step("notify, unless they are in view", async () => {
    for (const agent of [one, three, two]) {
      await become(agent, "blocked:kind=permission", "Needs you");
    }
    await eventually(() => desktop.badge === 3 && world.notifier.showing.has(two.id));
    assert.deepEqual(world.notifier.shown.map(({ title }) => title), ["three", "two"]);
    assert.match(world.notifier.shown[0].body, /^Needs you\. .*permission/);
  });

  await t.step("are queued by their wait, and the jump key visits each", async () => {
    await ui.chord("O");
    const queue = page.getByRole("region", { name: "Needs you" }).locator(".card-title");
    assert.deepEqual(await queue.allTextContents(), ["one", "three", "two"]);
    for (const title of ["one", "three", "two", "one"]) {
      await ui.chord("J");
      await heading(title);
    }
    await eventually(() => world.notifier.showing.size === 0);
  });

  await t.step("read Finished until they are seen, and a notification leads to them", async () => {
    for (const agent of [one, two, three]) await become(agent, "working", "Working");
    await become(two, "done", "Finished");
    await become(three, "error", "Failed");
    await eventually(() => world.notifier.showing.size === 2);
    await ui.chord("O");
    await page.getByRole("region", { name: "Finished or failed" }).waitFor({ state: "attached" });
    assert.deepEqual(await page.locator(".card-title").allTextContents(), ["two", "three", "one"]);
    world.notifier.click(three.id);
    await heading("three");
    await ui.chord("J");
    await heading("two");
    await ui.row("two").getByText("Idle").waitFor();
  });

  await t.step("stay quiet once notifications are off", async () => {
    await ui.command("turn notifications off");
    await ui.daemon.until(() => !ui.daemon.state.preferences.notifications);
    const count = world.notifier.shown.length;
    await become(one, "blocked:kind=question", "Needs you");
    await eventually(() => desktop.badge === 1);
    assert.equal(world.notifier.shown.length, count);
  });
});

worldTest("one agent's page", options, async (world, t) => {
  const ui = await openWindow(world);
  const { page } = ui;
  const agent = await ui.add("work");
  const tab = (name) => page.getByRole("tab", { name });
  await ui.show("work");

  await t.step("has a spare shell in the worktree", async () => {
    await ui.chord("T");
    await page.getByRole("tabpanel", { name: "Shell" }).locator(".xterm").waitFor();
    await ui.sees(/^\$$/m);
    await ui.run("git commit -q --allow-empty -m 'Add the thing'; git branch --show-current");
    await ui.sees(new RegExp(`^${agent.branch}$`, "m"));
    await ui.button("Close terminal").click();
    await ui.daemon.until(() => ui.daemon.agent(agent.id).terminals.length === 1);
    assert.equal(ui.sent("shell.open").length, 1);
  });

  await t.step("says that it has no remote to push to", async () => {
    await ui.chord("P");
    await page.locator(".toast").getByText(/no remote/).waitFor();
    await page.getByRole("dialog").waitFor({ state: "detached" });
  });

  await t.step("shows the agent's own terminals, posts and refusals, as text", async () => {
    const self = await ui.inside(agent.id);
    await tab("Activity").click();
    await self.call("self.terminal.open", { title: "<i>server</i>" });
    await self.call("self.progress", { text: "<b>half</b> \u202edone" });
    await self.request("daemon.stop");
    const feed = page.getByRole("group", { name: "Activity feed" });
    await feed.getByText("<b>half</b> <U+202E>done").waitFor();
    await feed.getByText("Refused", { exact: true }).waitFor();
    await tab("<i>server</i>").click();
    await ui.sees(/^\$$/m);
    await ui.chord("L");
    await feed.getByRole("button", { name: "work" }).first().click();
  });

  await t.step("renames, stops and resumes", async () => {
    await ui.command("rename");
    await page.getByRole("textbox", { name: "Title" }).fill("修复 login");
    await page.keyboard.press("Enter");
    await ui.row("修复 login").waitFor();
    await tab("Claude").click();
    await ui.run("echo last$((1 + 1))");
    await ui.sees(/^last2$/m);
    await ui.button("Stop").click();
    await ui.row("修复 login").getByText("Stopped", { exact: true }).waitFor();
    await ui.sees(/^last2$/m);
    await ui.button("Resume").click();
    await ui.daemon.status(agent.id, "idle");
    await ui.button("Resume").waitFor({ state: "detached" });
    await page.locator(".xterm textarea:focus").waitFor({ state: "attached" });
    await ui.run("echo again$((1 + 1))");
    await ui.sees(/again2$/m);
  });
});
