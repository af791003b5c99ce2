import assert from "node:assert/strict";
import { startGitHub } from "../support/github.ts";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { assertAccessible } from "./axe.ts";
import { openWindow } from "./browser.ts";

// The views of skills, the browser and computer use are checked in their own tests.
worldTest("every view meets WCAG AA in both themes", { claude: PLAIN_SHELL }, async (world, t) => {
  const github = startGitHub(world);
  const code = (n) =>
    `/** Doubles. */\nfunction f${n}(a: Map${n}) { return "${n}" + a * ${n}; } // ${n}\n`;
  world.commit(world.repo, { "a.ts": code(1), "package.json": '{"scripts":{"dev":"serve"}}' });
  world.git(world.repo, "push", "--quiet", "origin", "main");
  const ui = await openWindow(world);
  const { page } = ui;

  const check = (view, shown) =>
    t.step(view, async () => {
      await page.locator(shown).first().waitFor();
      await assertAccessible(ui);
    });

  await check("the welcome", ".welcome");

  const states = ["working", "blocked:kind=permission", "error", "idle"];
  const agents = await Promise.all(states.map((_, i) => ui.add(`agent ${i}`)));
  const self = await ui.inside(agents[0].id);
  await self.call("self.progress", { text: "Half done" });
  for (const [i, { id }] of agents.entries()) await ui.report(id, states[i]);
  await world.json(["stop", agents[3].id]);
  self.request("agent.new", { repo: world.repo, prompt: "More" }).catch(() => {});
  await check("the overview", ".request-card");

  await ui.chord("J");
  await check("a sheet", ".grant[aria-disabled=false]");
  await page.keyboard.press("Escape");
  await ui.show("agent 3");
  await ui.chord("F");
  await ui.button("More actions").click();
  await check("an agent, with find and its menu", ".menu");
  await page.keyboard.press("Escape");

  const { branch, worktree } = agents[3];
  world.commit(worktree, { "a.ts": code(2), "b.lock": "\u202e\n", "c.txt": "\u202e\n" });
  const checks = [{ name: "a", conclusion: "FAILURE" }, { name: "b", conclusion: "SUCCESS" }];
  github.open({ headRefName: branch, checks: [...checks, { name: "c" }] });
  await ui.command("check the remote");
  await ui.chord("D");
  for (const text of ["Saved", "Being typed"]) {
    await page.locator(".diff-gutter").first().click();
    await page.getByRole("textbox", { name: "Comment" }).fill(text);
  }
  await check("the changes, with comments and marks", ".marks .danger");
  await ui.button("1 check failing").click();
  await check("a pull request's checks", ".boxed-list");
  world.write(`${worktree}/d.txt`, "");
  await ui.chord("S");
  await check("the commit form", ".with-form .grant[aria-disabled=false]");
  await page.keyboard.press("Escape");
  await page.locator(".sheet").waitFor({ state: "detached" });
  await ui.chord("G");
  await check("the Run tab", ".command-field .chip");
  await ui.command("archive agent");
  await ui.daemon.status(agents[3].id, "archived");
  await ui.command("go to worktrees");
  await check("the worktrees", ".worktree");
  await ui.chord("L");
  await check("the activity", ".entry");
  await ui.chord("Comma");
  await check("the settings", ".setting");
  await ui.chord("K");
  await check("the palette", ".palette");
  await ui.chord("N");
  await page.getByRole("dialog").getByLabel("Repository").click();
  await check("the new-agent form", ".suggestions .option");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");

  await t.step("only a working blob moves, and none under reduced motion", async () => {
    // The fake clock could not stop a timer that began before it.
    await page.emulateMedia({ reducedMotion: "reduce" });
    await ui.flush();
    await page.clock.install();
    const movesWithin = async (title) => {
      const face = ui.row(title).locator(".blob-face");
      const before = await face.getAttribute("style");
      await page.clock.runFor(1000);
      return await face.getAttribute("style") !== before;
    };
    assert.equal(await movesWithin("agent 0"), false);
    await page.emulateMedia({ reducedMotion: "no-preference" });
    await eventually(() => movesWithin("agent 0"));
    assert.equal(await movesWithin("agent 1"), false);
    assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
  });
});
