import assert from "node:assert/strict";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { openWindow } from "./browser.ts";

const numbered = (count, word) =>
  Array.from({ length: count }, (_, i) => `const ${word}${i + 1} = ${i + 1};\n`).join("");

worldTest("the Changes tab", { claude: PLAIN_SHELL }, async (world, t) => {
  world.commit(world.repo, { "a.ts": numbered(20, "a"), "old.txt": numbered(9, "same") });
  let ui = await openWindow(world);
  let { page } = ui;
  const { id, worktree } = await ui.add("work");
  const write = (path, content) => world.write(`${worktree}/${path}`, content);
  const diff = () => page.getByRole("group", { name: "Diff", exact: true });
  const line = (text) => diff().locator(".diff-line", { hasText: text });
  const entry = (name) => page.locator(".file-entry", { hasText: name });
  const editor = () => page.getByRole("textbox", { name: "Comment" });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await ui.show("work");
  await ui.chord("D");

  await t.step("follows the worktree, and shows each kind of file", async () => {
    await page.getByText("No changes yet").waitFor();
    write("b.dat", Uint8Array.of(0, 1, 2));
    await diff().press("Control+x");
    await page.locator(".bar :focus").waitFor();
    await press("u");
    await entry("b.dat").waitFor();
    write("a.ts", numbered(20, "a").replace("= 10;", '= "<img src=x>\u202e";'));
    // Moved in whole, since a scan that saw half of it would call it binary.
    Deno.renameSync(world.write("c.bin", new Uint8Array(9 << 20)), `${worktree}/c.bin`);
    write("deno.lock", "locked\n");
    Deno.renameSync(`${worktree}/old.txt`, `${worktree}/new.txt`);
    for (const text of [/binary file/, /too large/, "old.txt →", "6 unchanged lines"]) {
      await diff().getByText(text).waitFor();
    }
    assert.equal(await line("locked").count(), 0);
    await ui.button("Show 1 changed line").click();
    await line("locked").waitFor();
  });

  await t.step("colours code, and keeps it text with nothing hidden", async () => {
    const added = line("<img");
    assert.equal(await added.locator("code").innerText(), 'const a10 = "<img src=x><U+202E>";');
    assert.equal(await added.locator(".syntax-keyword").innerText(), "const");
    assert.equal(await added.locator("mark").innerText(), "<U+202E>");
    assert.equal(await page.locator("img").count(), 0);
  });

  await t.step("splits, and remembers that", async () => {
    await ui.button("Split").click();
    await diff().locator(".split", { hasText: "a10 = 10;" }).getByText("<img").waitFor();
    assert.equal(ui.daemon.state.preferences.diffLayout, "split");
    await diff().press("s");
    await diff().locator(".split").first().waitFor({ state: "detached" });
  });

  await t.step("takes comments and viewed marks from the keyboard", async () => {
    await entry("a.ts").click();
    await press("j", "j", "j", "j", "c");
    await editor().fill("Why remove this?");
    await press("Enter");
    await page.getByText("1 comment not sent yet").waitFor();
    await ui.flush();
    assert.partialDeepStrictEqual(ui.sent("review.draft").at(-1).comments, [
      { path: "a.ts", side: "old", line: 10, quote: "const a10 = 10;", text: "Why remove this?" },
    ]);
    await press("v", "v");
    await page.getByText("2 of 5 viewed").waitFor();
    await line("<img").waitFor({ state: "detached" });
    write("a.ts", numbered(20, "a").replace("= 10;", "= 11;"));
    await page.getByText("1 of 5 viewed").waitFor();
  });

  await t.step("takes words after C as a comment anywhere, and no text discards", async () => {
    await entry("deno.lock").click();
    await page.keyboard.type("cfix");
    assert.equal(await editor().inputValue(), "fix");
    await ui.button("Cancel").click();
    await press("x");
    await ui.flush();
    assert.deepEqual(ui.sent("review.discard").map(({ path }) => path), ["b.dat"]);
  });

  await t.step(
    "draws only what is in view of 300 files, and finds and filters in them",
    async () => {
      for (let i = 100; i < 400; i++) write(`src/f${i}.ts`, numbered(50, `f${i}_`));
      await page.getByText("305 files").waitFor();
      await diff().evaluate((list) => list.scrollTop = list.scrollHeight);
      await line(/f3\d\d_50 /).first().waitFor();
      assert.ok(await page.locator(".virtual-row").count() < 200);
      await ui.chord("F");
      await page.getByRole("textbox", { name: "Find" }).fill("F200_4");
      await page.getByText("No matches").waitFor();
      await page.getByRole("textbox", { name: "Find" }).fill("f200_4");
      await page.getByText("1 of 11", { exact: true }).waitFor();
      await press("Enter");
      await diff().locator(".chosen", { hasText: "f200_40" }).locator(".found").waitFor();
      await press("Escape", "/");
      await page.keyboard.type("f250");
      await page.getByText("0 of 1 viewed").waitFor();
      await entry("f250.ts").click();
      await press("/", "Escape");
      await page.getByText("305 files").waitFor();
    },
  );

  await t.step("keeps the view and a half-typed comment while files change", async () => {
    await line("f250_1 =").hover();
    await page.mouse.wheel(0, 300);
    await page.locator(".diff-stuck").getByText("f250.ts").waitFor();
    await line("f250_20 ").locator(".diff-gutter").click();
    await page.keyboard.type("Half");
    const { y } = await line("f250_20 ").boundingBox();
    write("src/f100.ts", numbered(500, "above"));
    write("src/f250.ts", `${"// New\n".repeat(7)}${numbered(50, "f250_")}`);
    await line("f250_20 ").getByText("27", { exact: true }).waitFor();
    await entry("f250.ts").getByText("+57").waitFor();
    await page.keyboard.type(" done");
    assert.equal(await editor().inputValue(), "Half done");
    await eventually(() => ui.sent("review.draft").at(-1).comments[1]?.text === "Half done");
    assert.equal((await line("f250_20 ").boundingBox()).y, y);

    await page.getByRole("tab", { name: "Activity" }).click();
    await ui.chord("D");
    await page.locator(".comment textarea:focus").waitFor();
    assert.equal((await line("f250_20 ").boundingBox()).y, y);
    await press("Enter");
  });

  await t.step(
    "keeps comments for the next window, and queues them for a stopped agent",
    async () => {
      await page.getByText("2 comments not sent yet").waitFor();
      await ui.flush();
      await world.json(["stop", id]);
      await ui.close();
      ({ page } = ui = await openWindow(world));
      await ui.chord("D");
      await page.getByText("1 of 305 viewed").waitFor();
      await diff().getByText("Why remove this?").waitFor();
      await ui.button("Delete comment").click();
      await page.getByText("1 comment not sent yet").waitFor();
      await page.getByRole("button", { name: "Send to the agent" }).click();
      await page.getByText("1 sent comment to check").waitFor();
      const [{ text }] = await world.shell().call("queue.list", { id });
      assert.match(text, /`src\/f250\.ts`, line 27: .*\nHalf done$/);
    },
  );
});
