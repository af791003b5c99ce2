import assert from "node:assert/strict";
import { commitElsewhere, startGitHub } from "../support/github.ts";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { openWindow } from "./browser.ts";

worldTest("shipping from the window", { claude: PLAIN_SHELL }, async (world, t) => {
  const { bare, pullRequests } = startGitHub(world);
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
    await ui.show("one");
    await ui.row("two").getByText("Conflicts with one").waitFor();
    await mark("Conflicts with two").waitFor();
  });

  await t.step("commits after a sheet, and keeps the message after a no", async () => {
    await ui.button("Commit").click();
    await field("Subject").fill("Say one");
    await page.keyboard.press("Enter");
    await page.locator(".sheet").waitFor();
    await page.keyboard.press("Escape");
    await ui.button("Continue").waitFor();
    assert.equal(await page.getByRole("alert").count(), 0);
    assert.equal(await field("Subject").inputValue(), "Say one");
    await ui.button("Continue").click();
    await ui.grant("Commit");
    await ui.button("Push").waitFor();
    assert.equal(world.git(one.worktree, "log", "-1", "--format=%B"), "Say one");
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
    await eventually(async () => (await field("Description").inputValue()).includes("Say one"));
    await field("Title").fill("The first");
    await field("Description").fill("Why");
    await page.keyboard.press("ControlOrMeta+Enter");
    assert.match(await ui.grant("Push"), /The first/);
    await mark("Draft #1").waitFor();
    const [{ title, body, isDraft }] = pullRequests;
    assert.deepEqual([title, body, isDraft], ["The first", "Why", true]);
    await page.getByRole("dialog").waitFor({ state: "detached" });
  });

  await t.step("asks about checks only while they run and the window is focused", async () => {
    const asksWithin = async (time) => {
      const before = remoteAsks();
      await page.clock.fastForward(time);
      await ui.flush();
      return remoteAsks() - before;
    };
    pullRequests[0].checks = [{ name: "lint", conclusion: "SUCCESS" }, { name: "<b>unit</b>" }];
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
    await page.keyboard.press("Escape");
    ui.dropped.add("ship.sendChecks");
    await ui.button("Send failing checks").click();
    assert.deepEqual(await eventually(() => ui.sent("ship.sendChecks")[0]), { id: one.id });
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
