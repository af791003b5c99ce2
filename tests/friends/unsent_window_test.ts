import assert from "node:assert/strict";
import { plain } from "../support/work.ts";
import { assertAccessible } from "../ui/axe.ts";
import { Member, startLine } from "./in_process.ts";
import { pondsTest } from "./ponds.ts";
import { Seat } from "./windows.ts";

pondsTest("the window shows what waits to be sent, and what others did", {
  names: ["Member"],
  ...plain,
}, async ([member], { relay, scope }) => {
  const [seat, admin, line] = await Promise.all([
    Seat.open(member),
    Member.start(scope, relay, "Admin"),
    startLine(scope, relay),
  ]);
  const { ui, page, world } = seat;
  const toast = (text) => page.locator(".toast", { hasText: text });
  await ui.add("Own work");
  await ui.daemon.call("settings.command", { repo: world.repo, kind: "setup", command: "true" });
  await seat.turnOn(line.url);
  await seat.openInvite((await admin.call("friends.invite")).link);
  const { id } = await admin.until(() =>
    admin.state.friends.find(({ stage }) => stage === "friend")
  );
  await admin.call("group.create", { name: "Team" });
  await admin.call("group.link", { repo: admin.repo });
  await admin.call("group.add", { member: id });
  for (const title of ["Chore", "#12 Upgrade @types/node"]) await admin.post(title);
  await ui.chord("I");
  await seat.task("Open", "Chore").click();
  await seat.click("Take");
  await ui.grant("Take");
  await page.getByRole("heading", { level: 1, name: "Chore" }).waitFor();
  await ui.chord("I");

  line.isUp = false;
  line.cut();
  await seat.sees("Offline.");
  const finish = async () => {
    await seat.submit();
    await seat.formCloses();
    await seat.sees("Not sent yet:", ".task");
  };
  await seat.click("Finish…");
  await seat.fill("Summary", "First words");
  await finish();
  assert.equal(await ui.button("Give back").count() + await ui.button("Finish…").count(), 0);
  await seat.click("Withdraw", ".task");
  await seat.click("Finish…");
  assert.equal(await page.getByLabel("Summary", { exact: true }).inputValue(), "First words");
  await finish();

  await seat.click("Post a task");
  await seat.fill("Title", "Written offline");
  const body = page.getByRole("textbox", { name: "Task", exact: true });
  await body.focus();
  await page.keyboard.insertText("word ".repeat(2520));
  await seat.sees("This has 12,600 characters, and the limit is 12,000", "dialog");
  assert.equal((await body.inputValue()).length, 12_600);
  await body.fill("Short");
  await seat.submit();
  await seat.formCloses();
  await seat.sees("Post “Written offline”", ".inbox-list");
  assert.equal(await toast("Posted.").count(), 0);
  await assertAccessible(ui);

  await seat.task("Open", "#12 Upgrade @types/node").click();
  await seat.click("Take");
  await toast("not up to date").waitFor();
  await admin.on("Chore", "cancel");
  line.isUp = true;
  await ui.daemon.call("friends.retry");
  await toast("not up to date").waitFor({ state: "detached" });
  await seat.task("Open", "Written offline").waitFor();
  await seat.sees("Admin cancelled task", ".inbox-list");
  await seat.sees("was not finished", ".inbox-list");
  await assertAccessible(ui);
  await seat.click("Dismiss all");
  await page.locator(".inbox-list").waitFor({ state: "detached" });
});
