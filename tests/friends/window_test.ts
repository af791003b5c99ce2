import assert from "node:assert/strict";
import { eventually } from "../support/waiting.ts";
import { assertAccessible } from "../ui/axe.ts";
import { pondsTest } from "./ponds.ts";
import { Seat } from "./windows.ts";

const TITLE = "Add a changelog";
const SUMMARY = "Added CHANGELOG.md, with a section for each release.";
const COMMIT = "echo '# Changes' > CHANGELOG.md && git add . && git commit -qm 'Add a changelog'";
const pond = (tool, input) => ({ tool: `mcp__pond__${tool}`, input });
const codeIn = (text) => text.match(/\d{5}(\s+\d{5}){11}/)[0];

const progressSeen = Promise.withResolvers();
const script = {
  "changelog": [
    pond("post_progress", { text: "Reading the release tags" }),
    () => progressSeen.promise.then(() => ({ tool: "Bash", input: { command: COMMIT } })),
    pond("finish_task", { summary: SUMMARY }),
  ],
  "offer": [
    pond("post_task", { title: "Link the changelog", body: "The README should point to it." }),
  ],
};

pondsTest("three Ponds share a task, from the invite to the pushed branch", {
  names: ["Poster", "Taker", "Studio"],
  script,
}, async (members, { relay, bare }) => {
  const seats = await Promise.all(members.map(Seat.open));
  const [poster, taker, studio] = seats;
  const permissions = { allow: ["mcp__pond", "Bash"] };
  taker.world.write(".claude/settings.json", JSON.stringify({ permissions }));

  // Friends is off at first, and the sidebar shows nothing of it.
  assert.doesNotMatch(await poster.page.getByRole("navigation").innerText(), /Inbox|Friends/);
  await Promise.all(seats.map(async (seat) => {
    await seat.ui.chord("Comma");
    await seat.page.getByRole("combobox", { name: "Add a project" }).fill(seat.world.repo);
    await seat.page.keyboard.press("Enter");
    await seat.sees("No agents yet", "nav");
    await seat.turnOn(relay.url);
  }));

  // Both sides of an invite see the same safety code.
  for (const joiner of [taker, studio]) {
    poster.ui.desktop.boards.clipboard = "";
    await poster.click("Copy invite link", "nav");
    const link = await eventually(() => poster.ui.desktop.boards.clipboard);
    const asked = await joiner.openInvite(link);
    assert.match(asked, /Add Poster as a friend\?/);
    await poster.page.locator(".request-card").waitFor();
    if (joiner === studio) await assertAccessible(poster.ui);
    await poster.click(`Answer ${joiner.name}…`);
    const answered = await poster.ui.grant("Add");
    assert.match(answered, new RegExp(`${joiner.name} wants to join with your invite`));
    assert.equal(codeIn(answered), codeIn(asked));
    await joiner.ui.button("Remove Poster from your friends").waitFor();
  }

  // A friend's blob informs, and offers nothing.
  await taker.click("About Poster", "nav");
  await taker.sees("Safety code", "dialog");
  assert.equal(await taker.page.locator("dialog button").count(), 1);
  await taker.page.keyboard.press("Escape");
  await taker.page.getByRole("switch", { name: /^Sync with GitHub/ }).click();
  await taker.ui.grant("Turn on Sync");

  await poster.ui.chord("I");
  await poster.click("New group");
  await poster.fill("Name", "App/team");
  await poster.submit();
  await poster.sees("no slash", "dialog");
  await poster.fill("Name", "App team");
  await poster.submit();
  await poster.formCloses();
  await poster.click("Group settings");
  await poster.choose("Link", /^Link/);
  await poster.ui.grant("Link project");
  for (const { name } of [taker, studio]) {
    await poster.choose("Add", `Add ${name}`);
    await poster.ui.grant("Add member");
    await poster.ui.button(`More for ${name}`).waitFor();
  }

  // Return on the Auto warning cancels, and only a click turns Auto on.
  await taker.click("Group settings: App team");
  await taker.sees("Your clone:");
  const mode = taker.page.getByRole("group", { name: "Take mode of the group" });
  await mode.getByRole("button", { name: "Auto" }).click();
  await taker.page.getByRole("checkbox", { name: "Studio" }).check();
  await taker.submit();
  await taker.sees("Tasks from Studio will reach your agent without you reading them", ".sheet");
  await taker.page.locator(".grant[aria-disabled=false]").focus();
  await taker.page.keyboard.press("Enter");
  await taker.page.locator(".friends-form .primary[aria-disabled=false]").waitFor();
  assert.equal(taker.ui.sent("sheet.answer").at(-1).grant, null);
  assert.equal(await taker.page.locator("[aria-pressed=true]").first().innerText(), "Ask");
  await taker.submit();
  await taker.ui.grant("Turn on Auto");
  await taker.sees("Auto takes tasks from Studio in app");
  await taker.page.getByRole("switch", { name: "Agents may post tasks" }).click();
  await taker.ui.grant("Allow");
  await assertAccessible(taker.ui);

  // A new task is announced, and its notification leads to it.
  await poster.click("Show tasks");
  await poster.post(
    TITLE,
    "List what changed in each release, newest first.\nKeep it short.",
  );
  const { notifier } = taker.ui.world;
  const news = await eventually(() => notifier.shown.find(({ body }) => body.includes(TITLE)));
  await taker.ui.button(/^Inbox 1/).waitFor();
  notifier.click(news.key);
  await taker.sees("Keep it short.", ".task");
  await eventually(() => !notifier.showing.has(news.key));

  await taker.click("Take");
  assert.match(await taker.ui.grant("Take"), /> List what changed in each release/);
  await taker.page.getByRole("heading", { level: 1, name: TITLE }).waitFor();
  await studio.ui.chord("I");
  await studio.task("Taken", "Reading the release tags").waitFor();
  assert.equal(await studio.ui.button("Take").count(), 0);
  progressSeen.resolve();
  await poster.sees(SUMMARY, ".task");

  // Nothing reaches the remote until the taker clicks.
  const [{ id, branch }] = await taker.world.json(["list"]);
  assert.equal(taker.world.git(bare, "branch", "--list", branch), "");
  await taker.ui.command("show this agent's task");
  await taker.sees("Waits for your push", ".task");
  await taker.click("Push", ".task");
  assert.ok((await taker.ui.grant("Push")).includes(TITLE));
  // The remote is no GitHub, so no pull request opens.
  await taker.page.locator(".toast", { hasText: "Pushed." }).getByRole("button").click();
  await poster.sees(branch, ".task");
  await poster.click("Turn on Sync");
  await poster.ui.grant("Turn on Sync");

  // Auto says why it waits, and an agent's post waits for a click.
  await taker.world.json(["usage", "report", "--percent", "95"]);
  await studio.post("Fix the flaky upload test", "It fails about one run in ten.");
  await taker.ui.daemon.status(id, "idle");
  await taker.ui.command("show tab: claude");
  await taker.ui.show(TITLE);
  await taker.page.keyboard.type("offer");
  await taker.ui.sees(/offer$/m);
  await taker.page.keyboard.press("Enter");
  await taker.ui.chord("I");
  await taker.sees("close to your usage limit");
  await taker.task("Open", "Fix the flaky upload test").waitFor();
  await taker.sees("The README should point to it.", ".post-card");
  await assertAccessible(taker.ui);
  await taker.page.locator(".post-card .grant[aria-disabled=false]").click();
  await poster.task("Open", "Link the changelog").waitFor();
  await studio.task("Open", "Fix the flaky upload test").click();
  await studio.click("Cancel task");
  await poster.task("Cancelled", "Fix the flaky upload test").waitFor();
  await assertAccessible(poster.ui);

  await poster.click("Open the result");
  await poster.page.getByRole("heading", { level: 1, name: TITLE }).waitFor();
  const [{ worktree }] = await poster.world.json(["list"]);
  assert.equal(Deno.readTextFileSync(`${worktree}/CHANGELOG.md`), "# Changes\n");
});
