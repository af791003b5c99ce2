import assert from "node:assert/strict";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { openWindow, SHOWN_TERMINAL } from "./browser.ts";

worldTest("several things in view at once", { claude: PLAIN_SHELL }, async (world, t) => {
  let ui = await openWindow(world);
  const [one, two, three] = [await ui.add("one"), await ui.add("two"), await ui.add("three")];
  const pane = (name) => ui.page.getByRole("region", { name, exact: true });
  const panel = (name) => ui.page.getByRole("tabpanel", { name });
  const hasKeyboard = (place) =>
    place.locator(".xterm textarea:focus").waitFor({ state: "attached" });
  const shows = (place, text) =>
    place.locator(`${SHOWN_TERMINAL} .xterm-rows`).getByText(text).first().waitFor();
  const titles = () => ui.page.getByRole("heading", { level: 1 }).allTextContents();
  const titled = (...wanted) =>
    eventually(async () => `${await titles()}` === `${wanted}`, `${wanted}`);
  const drag = async (name, x) => {
    await ui.page.getByRole("separator", { name }).hover();
    await ui.page.mouse.down();
    await ui.page.mouse.move(x, 300);
    await ui.page.mouse.up();
  };

  await t.step(
    "an agent shows beside its diff or its shell, and keys reach one of them",
    async () => {
      world.write(`${one.worktree}/first.txt`, "a line\n");
      world.write(`${two.worktree}/second.txt`, "a line\n");
      await ui.show("one");
      await ui.chord("Backslash");
      await panel("Changes").getByText("first.txt").first().waitFor();
      await hasKeyboard(panel("Claude"));
      await ui.show("two");
      await panel("Changes").getByText("second.txt").first().waitFor();

      await ui.chord("T");
      await hasKeyboard(panel("Shell"));
      await shows(panel("Shell"), "$");
      await ui.run("echo right$((1 + 1))");
      await shows(panel("Shell"), "right2");
      await ui.chord("Semicolon");
      await hasKeyboard(panel("Claude"));
      await ui.run("echo left$((1 + 1))");
      await shows(panel("Claude"), "left2");
      assert.doesNotMatch(await world.screen(two.id), /right/);

      await ui.button("Close terminal").click();
      await panel("Changes").waitFor();
      assert.equal(ui.sent("shell.open").length, 1);
    },
  );

  await t.step("each terminal takes the size of its pane", async () => {
    const terminal = await ui.daemon.terminal(two.id);
    const cols = () =>
      ui.sent("terminal.resize").findLast((sent) => sent.terminal === terminal).cols;
    const before = cols();
    await drag("Terminal's width", 560);
    await eventually(() => cols() < before * 0.75);
  });

  await t.step("agents show side by side, and a click moves the keyboard", async () => {
    await ui.row("one").click({ modifiers: ["Shift"] });
    await hasKeyboard(pane("one"));
    await ui.command("open another");
    await ui.page.getByRole("combobox", { name: "open beside" }).waitFor();
    await ui.page.keyboard.press("Enter");
    await titled("two", "one", "three");
    await hasKeyboard(pane("three"));
    await pane("one").getByRole("heading").click();
    await hasKeyboard(pane("one"));
    await ui.run("echo mine$((1 + 1))");
    await shows(pane("one"), "mine2");
    for (const { id } of [two, three]) assert.doesNotMatch(await world.screen(id), /mine/);
  });

  await t.step("the diff moves to the pane that asks for it", async () => {
    await pane("two").getByRole("tab", { name: "Changes" }).click();
    await pane("two").getByText("second.txt").last().waitFor();
    await pane("one").getByRole("tab", { name: "Changes" }).click();
    await pane("one").getByText("first.txt").last().waitFor();
    await shows(pane("two"), "left2");
    world.write(`${one.worktree}/later.txt`, "a line\n");
    await pane("one").getByText("later.txt").last().waitFor();
  });

  await t.step("the layout lasts", async () => {
    await drag("Sidebar's width", 400);
    await ui.flush();
    assert.equal(ui.sent("view.set").findLast(({ layout }) => layout).layout.sidebarWidth, 400);
    // The daemon has had the layout by the time that it does this.
    ui.daemon.send({ command: "preferences.set", args: { diffLayout: "split" } });
    await ui.daemon.until(() => ui.daemon.state.layout?.sidebarWidth === 400);
    await ui.close();
    ui = await openWindow(world);
    await titled("two", "one", "three");
    await pane("one").getByText("later.txt").last().waitFor();
    assert.equal((await ui.page.getByRole("navigation").boundingBox()).width, 400);
    await pane("one").getByRole("button", { name: "Close pane" }).click();
    await hasKeyboard(pane("two"));
    await ui.command("close the other panes");
    await titled("two");
    await panel("Changes").getByText("second.txt").last().waitFor();
    await ui.button("Show one tab at a time").click();
    await panel("Changes").waitFor({ state: "detached" });
  });

  await t.step(
    "the Pond view fills the window, and a waiting agent is answered in it",
    async () => {
      for (const { id } of [one, three]) {
        await ui.report(id, "blocked:kind=permission");
        await ui.daemon.status(id, "needs-you");
      }
      await ui.chord("O");
      const cards = ui.page.locator(".card");
      await eventually(async () => {
        const [card, room] = await Promise.all(
          [cards.last(), ui.page.locator(".cards")].map((part) => part.boundingBox()),
        );
        return card && room && Math.abs(card.y + card.height - room.y - room.height) < 20;
      }, "cards down to the bottom");
      await ui.button("Answer here").first().click();
      await hasKeyboard(pane("one"));
      await ui.run(String.raw`printf '\033]7501;state=working\033\\'`);
      await pane("one").getByText("Working").waitFor();
      await ui.chord("J");
      await hasKeyboard(pane("three"));
      await titled("Pond");
      await ui.button("Close card").click();
      await eventually(async () => await cards.count() === 3);
    },
  );

  await t.step(
    "equal names can be told apart, and the palette finds the agent in view",
    async () => {
      await ui.add("One", "--repo", world.makeRepo("play/app"));
      const sidebar = ui.page.getByRole("navigation");
      await sidebar.getByText(/^One\s\(2\)$/).waitFor();
      assert.deepEqual(await sidebar.getByRole("heading").allTextContents(), [
        "code/app",
        "play/app",
      ]);
      await ui.show("two");
      await ui.chord("K");
      await ui.page.getByRole("combobox").fill("two");
      await ui.page.getByRole("option", { name: /^two/ }).waitFor();
      await ui.page.keyboard.press("Escape");
    },
  );

  await t.step("a repeated entry of the feed moves to the top, once", async () => {
    const self = await ui.inside(two.id);
    await ui.chord("L");
    const entries = ui.page.locator(".entry p");
    await self.call("self.progress", { text: "again" });
    await ui.report(three.id, "error");
    await entries.first().getByText(/^Failed/).waitFor();
    await self.call("self.progress", { text: "again" });
    await entries.first().getByText("2 times").waitFor();
    assert.equal(await entries.getByText(/^again/).count(), 1);
  });

  await t.step("after a crash, Resume all leaves those that were stopped on purpose", async () => {
    await world.json(["stop", two.id]);
    await world.killDaemon();
    await ui.page.close();
    ui = await openWindow(world);
    await ui.button("Resume all 3 agents that were running").click();
    await ui.daemon.until(() => ui.daemon.state.agents.filter(({ pid }) => pid).length === 3);
    assert.equal(ui.daemon.agent(two.id).status, "stopped");
  });
});
