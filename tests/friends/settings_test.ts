import assert from "node:assert/strict";
import { MAX_INVITES } from "../../lib/protocol/wire/limits.ts";
import { plain } from "../support/work.ts";
import { assertAccessible } from "../ui/axe.ts";
import { pondsTest, turnOn } from "./ponds.ts";
import { Seat } from "./windows.ts";

pondsTest("the window ends tasks and friendships, and follows a relay that moves", {
  names: ["Admin", "Member"],
  ...plain,
}, async ([admin, member], { relay }) => {
  const [seat] = await Promise.all([Seat.open(member), turnOn([admin], relay)]);
  const { ui, page } = seat;
  await ui.add("Own work");

  await ui.command("turn on friends");
  await seat.fill("Your name", "Member");
  await seat.fill("Relay address", "ftp://127.0.0.1");
  await seat.click("Turn on Friends");
  await seat.sees("A relay address is a host and nothing more");
  await assertAccessible(seat.ui);
  await seat.turnOn(relay.url);
  for (let count = 0; count < MAX_INVITES; count++) ui.daemon.send({ command: "friends.invite" });
  await seat.click("Copy invite link");
  await page.getByText("16 unused invite links").waitFor();
  await ui.command("cancel unused invite");
  await page.getByText("no longer work").waitFor();
  await seat.click("Copy invite link");
  await page.getByText("Copied.").waitFor();
  await seat.openInvite((await admin.owner.call("friends.invite")).link);
  await admin.owner.answer("yes");
  await admin.owner.call("group.create", { name: "Team" });
  await admin.until(() => admin.group?.status === "ready");
  await admin.grant("group.link", { repo: admin.world.repo });
  await admin.grant("group.add", { member: admin.friends.friends[0].id });
  await admin.until(() => admin.group.members.length === 2);
  await admin.post("Chore");

  await ui.chord("I");
  await seat.click("Group settings");
  const mode = page.getByRole("group", { name: "Take mode of Admin" });
  await mode.getByRole("button", { name: "Off" }).click();
  await seat.click("Show tasks");
  await seat.sees("The take mode for this task is Off", ".task");
  assert.equal(await ui.button("Take").count(), 0);
  await seat.click("Post a task");
  await seat.fill("Title", "Go on");
  await page.getByLabel("Starts from").selectOption({ index: 1 });
  await seat.click("Turn on Sync", "dialog");
  await ui.grant("Turn on Sync");
  await seat.submit();
  await seat.sees("Push it first", "dialog");
  await assertAccessible(seat.ui);
  await page.keyboard.press("Escape");
  await seat.click("Group settings");
  await mode.getByRole("button", { name: "Inherit" }).click();

  const take = async () => {
    await ui.chord("I");
    await seat.click("Take");
    await ui.grant("Take");
    await page.getByRole("heading", { level: 1, name: "Chore" }).waitFor();
    await ui.chord("I");
  };
  await take();
  await seat.click("Give back");
  await take();
  await seat.click("Finish…");
  await seat.fill("Summary", "Done by hand");
  await seat.submit();
  await admin.task("Chore", ({ summary }) => summary === "Done by hand");
  await seat.formCloses();

  await ui.command("go to settings › friends");
  await seat.fill("Relay address", relay.url.replace("127.0.0.1", "localhost"));
  await seat.click("Save");
  assert.match(await ui.grant("It is the same relay"), /127\.0\.0\.1[^]*localhost/);
  await page.locator(".relay-form [aria-disabled=true]").waitFor();
  await seat.sees("Connected");

  await seat.click("Block Admin");
  await ui.grant("Block");
  await seat.click("Unblock Admin");
  await seat.click("Group settings: Team");
  await seat.click("Leave");
  await ui.grant("Leave");
  await seat.sees("Make a group");

  relay.child.signal("SIGKILL");
  await ui.chord("I");
  await seat.sees("Offline.");
  await assertAccessible(seat.ui);
  await seat.click("Retry");
  await ui.command("turn off friends");
  await seat.sees("Friends is off");
  assert.doesNotMatch(await page.getByRole("navigation").innerText(), /Inbox|Friends/);
});
