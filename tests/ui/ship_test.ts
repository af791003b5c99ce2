import assert from "node:assert/strict";
import { commitElsewhere, startGitHub } from "../support/github.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { openWindow } from "./browser.ts";

worldTest("shipping from the window", { claude: PLAIN_SHELL }, async (world, t) => {
  const github = startGitHub(world);
  const { bare, pullRequests } = github;
  const ui = await openWindow(world);
  const { page } = ui;
  await page.clock.install();
  const [one, two] = [await ui.add("one"), await ui.add("two")];
  const field = (name) => page.getByRole("dialog").getByLabel(name, { exact: true });
  const mark = (name) =>
    page.getByRole("group", { name: "Where the work stands" }).getByRole("button", { name });
  const remoteAsks = () => ui.sent("marks.refresh").filter(({ remote }) => remote).length;
  world.write(`${one.worktree}/README.md`, "One\n");
  world.write(`${two.worktree}/README.md`, "Two\n");

  await t.step("marks agents that conflict with each other", async () => {
    await ui.show("two");
    // An agent that is only stepped past is not looked at.
    await ui.daemon.until(() => ui.daemon.agent(two.id).marks?.uncommitted);
    await ui.show("one");
    await ui.row("two").getByText("Conflicts with one").waitFor();
    await mark("Conflicts with two").waitFor();
  });

  await t.step("cuts no tab's name in a narrow window", async () => {
    await page.setViewportSize({ width: 840, height: 760 });
    const cut = await page.locator(".tab .clip").evaluateAll((names) =>
      names.map((name) => name.scrollWidth > name.clientWidth)
    );
    assert.deepEqual([...new Set(cut)], [false]);
    await page.setViewportSize({ width: 1200, height: 760 });
  });

  await t.step("commits in one dialog, which keeps its text after a no", async () => {
    world.write(`${one.worktree}/stray.log`, "");
    await ui.chord("S");
    await field("Subject").fill("Say one");
    await page.keyboard.press("Enter");
    await page.getByText("Keys never allow.").waitFor();
    await page.keyboard.press("Escape");
    await ui.button("Commit and push").waitFor();
    assert.equal(await page.getByRole("alert").count(), 0);
    await ui.chord("S");
    assert.equal(await field("Subject").inputValue(), "Say one");
    await field("stray.log").uncheck();
    await ui.grant("Commit");
    // What was left out does not hold up the next step.
    await ui.button("Push").waitFor();
    assert.equal(
      world.git(one.worktree, "show", "--name-only", "--format=%s"),
      "Say one\n\nREADME.md",
    );
    Deno.removeSync(`${one.worktree}/stray.log`);
  });

  await t.step("shows that the base has moved, and updates from it", async () => {
    commitElsewhere(world, bare, { files: { "other.txt": "other\n" } });
    await ui.command("check the remote");
    await mark("1 behind").click();
    await page.getByRole("menuitem", { name: /^Update from/ }).click();
    await mark("1 behind").waitFor({ state: "detached" });
  });

  await t.step("pushes, and opens a draft pull request", async () => {
    await ui.button("Push").click();
    assert.equal(await field("Title").inputValue(), "Say one");
    await field("Title").fill("The first");
    await field("Description").fill("Why");
    await field("Branch").fill("main");
    await page.locator(".grant[aria-disabled=false]").click();
    await page.getByText("That branch name is taken").waitFor();
    await field("Branch").fill("say-one");
    github.isDown = true;
    assert.match(await ui.grant("Push"), /origin/);
    const failure = page.getByText("No pull request was opened");
    await failure.waitFor();
    github.isDown = false;
    await ui.button("Open a pull request").click();
    await ui.grant("Push");
    await mark("Draft #1").waitFor();
    assert.equal(await failure.count(), 0);
    const [{ title, body, isDraft, headRefName }] = pullRequests;
    assert.deepEqual([title, body, isDraft, headRefName], ["The first", "Why", true, "say-one"]);
    await page.getByRole("dialog").waitFor({ state: "detached" });
  });

  await t.step("`pond pr` names that pull request, with its title on GitHub", async () => {
    pullRequests[0].title = "Renamed there";
    const { stdout } = await world.pond(["pr", one.id]);
    assert.match(stdout, /^Title +Renamed there\n[^]*#1, draft: https:/);
  });

  await t.step("asks about checks only while they run and the window is focused", async () => {
    const asksWithin = async (time) => {
      const before = remoteAsks();
      await page.clock.fastForward(time);
      await ui.flush();
      return remoteAsks() - before;
    };
    pullRequests[0].checks = [{ name: "lint", conclusion: "SUCCESS" }, {
      name: "<b>unit</b>",
      log: "<i>want 2</i>",
    }];
    await asksWithin("00:30");
    await mark("Checks running").waitFor();
    await page.evaluate(() => dispatchEvent(new Event("blur")));
    assert.equal(await asksWithin("02:00"), 0);
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await asksWithin("00:01");
    pullRequests[0].checks[1].conclusion = "FAILURE";
    assert.equal(await asksWithin("01:00"), 1);
    await ui.row("one").getByText("1 check failing").waitFor();
    assert.equal(await asksWithin("10:00"), 0);
  });

  await t.step("lists the checks, and sends the failing ones in one click", async () => {
    await mark("1 check failing").click();
    await page.getByRole("list", { name: "Checks" }).getByText("<b>unit</b>").waitFor();
    await page.getByText("<i>want 2</i>").waitFor();
    await page.getByRole("dialog").getByRole("button", { name: "Send failing checks" }).click();
    await ui.daemon.until(() => ui.daemon.agent(one.id).queue.length > 0);
  });

  await t.step("says when the remote could not be checked", async () => {
    github.isDown = true;
    await ui.command("check the remote");
    await page.getByText(/GitHub could not be reached.* The marks are from/).waitFor();
    await mark("Out of date").waitFor();
    assert.match((await world.json(["pr", one.id])).warnings[0], /out of date/);
    github.isDown = false;
    await ui.command("check the remote");
    await mark("Out of date").waitFor({ state: "detached" });
    assert.equal(await page.getByText(/GitHub could not be reached/).count(), 0);
  });

  await t.step(
    "merges locally, which leaves the other agent in conflict with the base",
    async () => {
      world.commit(two.worktree, {});
      await ui.show("two");
      await ui.command("merge locally");
      await ui.grant("Merge");
      await mark("Merged").waitFor();
      await ui.button("Archive").waitFor();
      await ui.chord("O");
      await page.locator(".card", { hasText: "Conflicts with base" }).getByText("Draft #1")
        .waitFor();
    },
  );
});
