import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { PLAIN_SHELL, ROOT, worldTest } from "../support/world.ts";
import { openWindow } from "./browser.ts";

const filler = (word, count) =>
  Array.from({ length: count }, (_, i) => `${word}${i + 1}();\n`).join("");
const block = (name) => `function ${name}() {\n  return null;\n}\n`;
const picture = (name) => Deno.readFileSync(`${ROOT}/docs/images/${name}.png`);

worldTest("turns and acting in Changes", { claude: PLAIN_SHELL }, async (world, t) => {
  world.commit(world.repo, { "a.js": filler("step", 40), "logo.png": picture("sheet") });
  const ui = await openWindow(world);
  const { page } = ui;
  const { id, worktree } = await ui.add("work");
  const write = (path, content) => world.write(`${worktree}/${path}`, content);
  const read = (path) => Deno.readTextFileSync(`${worktree}/${path}`);
  const diff = page.getByRole("group", { name: "Diff", exact: true });
  const line = (text) => diff.locator(".diff-line", { hasText: text });
  const scope = (label) => page.getByLabel("Changes to show").selectOption({ label });
  async function turn(work) {
    await ui.report(id, "working");
    await world.status(id, "working");
    work();
    await ui.report(id, "done");
    await world.status(id, "idle");
  }
  const edited = filler("step", 40).replace("step10(", "early(").replace("step30(", "late(");
  await turn(() => write("a.js", edited));
  await turn(() => write("b.js", block("one") + block("two")));
  await ui.show("work");

  await t.step("a turn's changes show alone, and a rewind can be undone", async () => {
    await page.getByRole("tab", { name: "Turns" }).click();
    await ui.button("Rewind to after turn 1").click();
    await page.getByText("Put back 1 file, as after turn 1.").waitFor();
    assert.ok(!existsSync(`${worktree}/b.js`));
    await ui.button("Undo").click();
    await page.getByText("Put back 1 file, as in kept state 1.").waitFor();
    await ui.button("Changes of turn 2").click();
    await line("function two").waitFor();
    assert.equal(await line("early").count(), 0);
    await scope("Whole branch");
    await line("early").waitFor();
  });

  await t.step("unchanged lines open, and a hunk is discarded with undo", async () => {
    await ui.button("13 unchanged lines").click();
    await line("step20(").waitFor();
    await ui.button("Discard this change").first().click();
    await page.getByText("Discarded one change in a.js").waitFor();
    assert.equal(read("a.js"), edited.replace("early(", "step10("));
    await line("early").waitFor({ state: "detached" });
    await ui.button("Undo").click();
    await line("early").waitFor();
    assert.equal(read("a.js"), edited);
  });

  await t.step("a comment on a range stays with its function", async () => {
    await scope("Turn 2 (1 file)");
    await line("early").waitFor({ state: "detached" });
    await line("function two").locator(".diff-gutter").hover();
    await page.mouse.down();
    await line("return null").last().locator(".diff-gutter").hover();
    await page.mouse.up();
    await page.getByRole("textbox", { name: "Comment" }).fill("Return something");
    await page.keyboard.press("Enter");
    await diff.getByText("Lines 4 to 5").waitFor();
    write("b.js", block("zero") + block("one") + block("two"));
    await scope("Whole branch");
    await page.locator(".file-entry", { hasText: "b.js" }).click();
    await diff.getByText("Lines 7 to 8").waitFor();
  });

  await t.step("someone else's comment goes only when chosen, and sent ones stay", async () => {
    const remark = { id: "r", author: "reviewer", state: "offered", text: "<b>Rename</b> it" };
    const place = { path: "b.js", side: "new", line: 1, quote: "function zero() {" };
    using database = new DatabaseSync(`${world.pondHome}/state.db`, { timeout: 10_000 });
    database.prepare("INSERT INTO remarks VALUES (?, 'r', ?)")
      .run(id, JSON.stringify({ ...remark, ...place }));
    write("logo.png", picture("changes"));
    await diff.locator(".remark", { hasText: "<b>Rename</b> it" }).getByText("Outside text")
      .waitFor();
    await page.getByText("1 comment not sent yet, 1 comment from others").waitFor();
    await ui.button("Add to review").click();
    await page.getByText("2 comments not sent yet").waitFor();
    await page.getByRole("button", { name: "Send to the agent" }).click();
    await diff.getByText("Sent, not changed since").waitFor();
    write("b.js", read("b.js").replace(/null(;\n}\n)$/, "2$1"));
    await diff.getByText("Sent, changed since").waitFor();
    await scope("Since my last review");
    await line("return 2").waitFor();
    await page.getByText("0 of 1 viewed").waitFor();
  });

  await t.step("an image shows before and after", async () => {
    await scope("Uncommitted");
    await page.locator(".file-entry", { hasText: "logo.png" }).click();
    for (const side of ["Before", "After"]) {
      await diff.getByText(RegExp(`${side} \\d+ × \\d+`)).waitFor();
    }
    const [before, after] = await diff.locator("img").evaluateAll((all) =>
      all.map(({ src }) => src)
    );
    assert.ok(
      before.endsWith(picture("sheet").toBase64()) && after.endsWith(picture("changes").toBase64()),
    );
  });
});
