import assert from "node:assert/strict";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { assertAccessible } from "./axe.ts";
import { openWindow } from "./browser.ts";

/** It tells what happens to it to its server. */
const site = (other) =>
  `<!doctype html><meta charset=utf-8><title>&lt;i>Shop</title>
  <style>body { height: 3000px; background: #00f } body > * { position: fixed; height: 40px }</style>
  <input style="left: 900px; top: 500px" oninput="tell('typed ' + value)">
  <button style="left: 100px; top: 100px" onclick="tell('told ' + prompt('<b>Name?'))">
    Ask
  </button>
  <img src="${other}/pixel" alt="">
  <script>
    const tell = (body) => fetch("/", { method: "POST", body });
    onmouseup = (event) => tell("released at " + event.clientX);
    onscroll = () => tell("scrolled");
  </script>`;

function serve(world, port, answer) {
  const server = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, answer);
  world.onClose(() => void server.shutdown());
  return `http://127.0.0.1:${server.addr.port}`;
}

worldTest("the Browser tab", { claude: PLAIN_SHELL, listens: true }, async (world, t) => {
  const ui = await openWindow(world);
  const { page } = ui;
  const { id, port } = await ui.add("Shop");
  let requests = 0;
  const other = serve(world, 0, () => (requests++, new Response("Hi")));
  const told = [];
  const own = serve(world, port, async (request) => {
    told.push(await request.text());
    return new Response(site(other), { headers: { "content-type": "text/html" } });
  });
  const tells = (text) => eventually(() => told.includes(text), text);
  const self = await ui.inside(id);
  const act = (action, args) => self.call("self.browser", { action, ...args });
  const shows = (address) =>
    eventually(async () => await page.getByLabel("Address").inputValue() === address, address);
  const canvas = page.getByRole("img", { name: "The agent's page" });
  const clickPage = async (x, y) => {
    await page.locator(".browser-input").waitFor();
    const box = await canvas.boundingBox();
    await page.mouse.click(box.x + x * box.width / 1280, box.y + y * box.height / 720);
  };
  const allow = (name) => page.getByRole("button", { name, disabled: false }).click();

  await t.step("it shows the agent's page live, and what was blocked", async () => {
    await ui.show("Shop");
    await ui.command("show tab: browser");
    await page.getByRole("heading", { name: "This agent has not opened a page" }).waitFor();
    await act("navigate", { url: own });
    await page.locator(".page-tabs", { hasText: "<i>Shop" }).waitFor();
    await shows(`${own}/`);
    await eventually(() =>
      canvas.evaluate((canvas) => {
        const [red, , blue] = canvas.getContext("2d").getImageData(400, 300, 1, 1).data;
        return red < 20 && blue > 235;
      })
    );
    await page.getByRole("tab", { name: "Browser 1 blocked" }).waitFor();
    await page.locator(".grant[aria-disabled=false]").first().waitFor();
    await assertAccessible(ui);
  });

  await t.step("only a guarded click grants an origin, and Revoke takes it back", async () => {
    const button = page.getByRole("listitem", { name: other }).getByText("Allow once");
    for (const key of ["Enter", "Space"]) await button.press(key);
    await button.dispatchEvent("click");
    await page.getByText("Keys never allow").waitFor();
    await ui.flush();
    assert.deepEqual([ui.sent("browser.grant"), requests], [[], 0]);

    await allow("Allow once");
    await page.getByText("Until this agent stops").waitFor();
    await act("history", { go: "reload" });
    await eventually(() => requests > 0);
    await ui.button(`Revoke ${other}`).click();
    await ui.button(`Revoke ${other}`).waitFor({ state: "detached" });
    await act("history", { go: "reload" });
    await allow("Allow for project");
    await page.getByText("For the whole project").waitFor();
  });

  await t.step(
    "after a take-over the page gets clicks, keys, composed text and a paste",
    async () => {
      await ui.button("Take over").click();
      await clickPage(950, 520);
      await assert.rejects(act("snapshot"), { code: "browser-taken-over" });
      await page.keyboard.type("Ann Bx");
      await page.keyboard.press("Backspace");
      const devtools = await page.context().newCDPSession(page);
      await devtools.send("Input.imeSetComposition", {
        text: "とう",
        selectionStart: 2,
        selectionEnd: 2,
      });
      await page.keyboard.insertText("東京");
      await page.keyboard.insertText("é");
      ui.desktop.boards.clipboard = " pasted";
      await page.keyboard.press("ControlOrMeta+v");
      await page.keyboard.type("!");
      await tells("typed Ann B東京é pasted!");
      await page.mouse.wheel(0, 300);
      await tells("scrolled");
    },
  );

  await t.step("a drag that leaves the picture ends at its edge", async () => {
    const { x, y } = await canvas.boundingBox();
    await page.mouse.move(x + 200, y + 200);
    await page.mouse.down();
    await page.mouse.move(x - 100, y + 200);
    await page.mouse.up();
    await tells("released at 0");
  });

  await t.step("the owner answers the page's dialog", async () => {
    await clickPage(115, 120);
    await page.locator(".page-dialog input:focus").waitFor();
    assert.match(await page.locator(".page-dialog").innerText(), /<b>Name\?/);
    await assertAccessible(ui);
    await ui.run("Ann");
    await tells("told Ann");
  });

  await t.step("the address bar opens a page, or says why it cannot", async () => {
    const open = async (address) => {
      await page.getByLabel("Address").fill(address);
      await page.keyboard.press("Enter");
    };
    await open("about:blank");
    await page.getByRole("alert").getByText("Only http and https").waitFor();
    await open(`${own}/next`);
    await page.getByRole("alert").waitFor({ state: "detached" });
    await shows(`${own}/next`);
    await ui.button("Back").click();
    await shows(`${own}/`);

    await ui.button("Origins").click();
    await open(serve(world, 0, () => new Response("Hi")));
    await page.getByRole("alert").getByText("Allow it under Origins").waitFor();
    await page.locator(".origin.blocked").waitFor();
  });

  await t.step("Hand back lets the agent in again", async () => {
    await ui.command("hand back");
    await ui.button("Take over").waitFor();
    await act("navigate", { url: `${own}/second`, newTab: true });
    await shows(`${own}/second`);
    assert.equal(await page.locator(".browser-input").count(), 0);
  });

  await t.step("the owner closes every tab, and opens a page with none", async () => {
    await ui.command("take over");
    for (const count of [2, 1]) {
      await eventually(async () => await page.locator(".page-tabs li").count() === count);
      await page.locator(".page-tabs .icon-button").last().click();
    }
    await page.getByRole("heading", { name: "Open a page" }).waitFor();
    await page.locator(".browser-address input:focus").waitFor();
    await ui.run(`${own}/again`);
    await page.locator(".browser-input textarea:focus").waitFor({ state: "attached" });
    await shows(`${own}/again`);
  });

  await t.step("the project's settings revoke its origins", async () => {
    await ui.chord("Comma");
    await ui.button(`Revoke ${other}`).scrollIntoViewIfNeeded();
    await assertAccessible(ui);
    await ui.button(`Revoke ${other}`).click();
    await ui.daemon.until(() => ui.daemon.state.projects[0].origins.length === 0);
  });
});
