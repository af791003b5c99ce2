/** Writing prompts, queueing them, and finding them again. */
import assert from "node:assert/strict";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { assertAccessible } from "./axe.ts";
import { openWindow } from "./browser.ts";

/** Pastes or drops on what has the keyboard. `files` maps names to texts. */
function give(page, type, { text, files = {} }) {
  return page.evaluate(([type, text, files]) => {
    const data = new DataTransfer();
    if (text) data.setData("text/plain", text);
    for (const [name, content] of Object.entries(files)) data.items.add(new File([content], name));
    const how = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    document.activeElement.dispatchEvent(
      new (type === "drop" ? DragEvent : ClipboardEvent)(type, how),
    );
  }, [type, text, files]);
}

worldTest(
  "the prompt of a new agent, and of a queue",
  { claude: PLAIN_SHELL },
  async (world, t) => {
    const files = { "package.json": "{}", "src/my notes.md": "", "src/login.ts": "" };
    const [old, site] = ["site-old", "site"].map((name) =>
      world.makeRepo(`code/${name}`, { files })
    );
    for (const name of ["a/release", "Release-old", "release-old", "release"]) {
      world.git(
        site,
        "branch",
        name,
      );
    }
    const viewport = { width: 1024, height: 600 };
    let ui = await openWindow(world, { viewport });
    for (const repo of [old, site]) ui.daemon.send({ command: "project.add", args: { repo } });
    await ui.page.getByRole("navigation").getByText("site", { exact: true }).waitFor();
    const field = (name) => ui.page.getByRole("dialog").getByLabel(name, { exact: true });
    const press = (key) => ui.page.keyboard.press(key);
    const option = (name) => ui.page.getByRole("option", { name }).first();
    const attached = () => ui.page.getByRole("list", { name: "Attachments" });

    await t.step("Tab takes the exact match, and suggestions stay in view", async () => {
      await ui.chord("N");
      for (
        const [name, typed, value] of [
          ["Repository", "~/code/site", "~/code/site"],
          ["Repository", "site-o", "~/code/site-old"],
          ["Repository", "Site", "~/code/site"],
          ["Start from", "release", "release"],
        ]
      ) {
        await field(name).fill(typed);
        await option(/-old/).waitFor();
        const { y, height } = await ui.page.getByRole("listbox").boundingBox();
        assert.ok(y >= 0 && y + height <= viewport.height);
        await press("Tab");
        assert.equal(await field(name).inputValue(), value);
      }
    });

    await t.step("@ completes a file, and a long paste or a drop is attached", async () => {
      await ui.page.keyboard.type("Read @NOTES");
      await option("my notes.md").waitFor();
      await press("Enter");
      assert.equal(await field("Prompt").inputValue(), 'Read @"src/my notes.md" ');
      await give(ui.page, "paste", { text: "line\n".repeat(40_000) });
      await give(ui.page, "drop", { files: { "a.zip": "PK\0", "b.txt": "b" } });
      await ui.page.getByRole("alert").getByText(/^a.zip was not attached\. An agent cannot/)
        .waitFor();
      assert.deepEqual(await attached().getByRole("listitem").allInnerTexts(), [
        "Pasted text.txt",
        "b.txt",
      ]);
      await ui.page.getByText("npm install").waitFor();
      await assertAccessible(ui);
    });

    await t.step("the draft outlasts the window and the daemon", async () => {
      await ui.flush();
      await ui.close();
      await world.json(["daemon", "stop"]);
      ui = await openWindow(world, { viewport });
      await ui.page.getByText("is a draft.").waitFor();
      await ui.button("Edit").click();
      assert.equal(await field("Prompt").inputValue(), 'Read @"src/my notes.md" ');
      await ui.button("Remove b.txt").click();
    });

    await t.step("the first agent is offered setup, and a double click starts one", async () => {
      world.write("tools/npm", "#!/bin/sh\ntouch installed\n", 0o755);
      await ui.button("Use it…").click();
      await ui.grant("Use this command");
      await ui.page.getByText("Each worktree is set up with").waitFor();
      const another = ui.page.getByRole("button", { name: /^Start and add another/ });
      // Both land on the button, though the first changes the form's height.
      await another.evaluate((button) => [button.click(), button.click()]);
      await ui.page.getByText("1 started", { exact: true }).waitFor();
      assert.equal(ui.sent("agent.new").length, 1);
      const [{ id, worktree }] = await world.json(["list"]);
      await ui.daemon.terminal(id);
      const names = [...world.files(worktree).keys()].join("\n");
      assert.match(names, /\/installed$/m);
      assert.match(names, /\.pond-attachments\/Pasted-text-\w+\.txt$/m);
      await press("Escape");
    });

    await t.step("the queue is written, reordered and edited", async () => {
      await ui.page.locator(".agent-row").click();
      const queue = ui.page.getByRole("list", { name: "Queued prompts" });
      const holds = (...texts) =>
        eventually(async () =>
          `${await queue.locator(".queued-text").allInnerTexts()}` === `${texts}`
        );
      const submit = async (text) => {
        await field("Prompt").fill(text);
        await press("Enter");
        await ui.page.getByRole("dialog").waitFor({ state: "detached" });
      };
      for (const text of ["one", "two", "three"]) {
        await ui.button("Queue a prompt").click();
        await submit(text);
      }
      await holds("one", "two", "three");
      await ui.button("Send earlier").last().click();
      await holds("one", "three", "two");
      await ui.button("Remove from the queue").first().click();
      await holds("three", "two");
      await ui.button("two").click();
      await submit("2");
      await holds("three", "2");
      await assertAccessible(ui);
    });
  },
);

const LINES = Array.from({ length: 150 }, (_, n) => `Line ${n} of the answer.`).join("\n\n");

worldTest("what has scrolled away or been archived is found", {
  script: { Explain: [{ text: `The <b>Zébra</b> came first.\n\n${LINES}` }] },
}, async (world, t) => {
  const ui = await openWindow(world);
  const { page } = ui;
  const { id, worktree } = await ui.add("Long one", "Explain it");
  await world.json(["read", id, "--reply"]);

  await t.step("by Find, in the agent's terminal", async () => {
    await ui.show("Long one");
    await ui.sees(/Line 149/);
    assert.doesNotMatch((await ui.rows()).join(""), /Zébra/);
    await ui.chord("F");
    await page.getByLabel("Find in terminal").fill("zebra");
    await page.locator(".find-excerpt").getByText("The <b>Zébra</b> came first.").waitFor();
    assert.equal(await page.locator(".find-bar output").innerText(), "1 of 1");
    await assertAccessible(ui);
    await page.keyboard.press("Escape");
  });

  await t.step("by Search, which opens an archived agent at the match", async () => {
    world.commit(worktree, { ".gitignore": ".env\n", "committed.txt": "one\n" });
    world.write(`${worktree}/untracked.txt`, "two\n");
    await world.json(["archive", id]);
    await ui.chord("Slash");
    await page.getByLabel("Search all agents").fill("pond/long");
    await page.locator(".search-result", { hasText: "Long one" }).waitFor();
    await page.getByLabel("Search all agents").fill("ZEBRA first");
    await page.locator(".search-result mark", { hasText: "Zébra" }).waitFor();
    await assertAccessible(ui);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "This agent is archived" }).waitFor();
    const conversation = page.getByRole("region", { name: "Conversation" });
    await conversation.getByText("Explain it").waitFor();
    await conversation.locator("mark", { hasText: "Zébra" }).waitFor();
    await page.getByRole("tab", { name: "Changes" }).click();
    for (const line of ["one", "two"]) {
      await page.locator(".diff").getByText(line, { exact: true }).waitFor();
    }
  });
});
