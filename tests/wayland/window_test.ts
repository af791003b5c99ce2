import assert from "node:assert/strict";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL } from "../support/world.ts";
import { answerRead, onScreen, openWindow, titled, windowTest } from "../window/real_window.ts";
import { startWayland } from "./compositor.ts";

const options = { claude: PLAIN_SHELL, desktop: startWayland };

windowTest("the window on Wayland", options, async (world, desktop, t) => {
  const agent = await world.json(["new", "--title", "One"]);
  await world.status(agent.id, "idle");
  const sees = (pattern) => onScreen(world, agent.id, pattern);

  await t.step("opens as a Wayland client, and draws", async () => {
    await openWindow(world, desktop);
    const { shell, app_id } = await desktop.focused();
    assert.deepEqual([shell, app_id], ["xdg_shell", "pond"]);
  });

  await t.step("takes keys, and pastes from another program", async () => {
    await desktop.press("ctrl+shift+Down");
    await titled(desktop, "One – Pond");
    await desktop.type("echo typed-\n");
    await sees(/^typed-$/m);
    await desktop.writeClipboard("echo é 日本語");
    await desktop.press("ctrl+shift+v");
    await sees(/echo é 日本語$/m);
    await desktop.press("Return");
    await sees(/^é 日本語$/m);
  });

  await t.step("takes Return on a sheet as no, and a pointer click as yes", async () => {
    const asking = { id: agent.id, elsewhere: true };
    const returnOnGrant = () => desktop.press("Tab", "Tab", "Tab", "Return");
    assert.equal(await answerRead(world, desktop, { ...asking, act: returnOnGrant }), 3);
    assert.equal(await answerRead(world, desktop, asking), 0);
  });

  await t.step("notifies while on another workspace", async () => {
    const report = (state) => `printf '\\033]7501;state=${state}\\033\\\\'`;
    await desktop.type(`mkfifo go; ${report("working")}; cat go; ${report("done")}\n`);
    await world.status(agent.id, "working");
    await desktop.run("dunstctl", "close-all");
    await desktop.ask("workspace", "2");
    await titled(desktop, "2");
    await Deno.writeTextFile(`${agent.worktree}/go`, "");
    await eventually(async () => Number(await desktop.run("dunstctl", "count", "displayed")) > 0);
  });
});
