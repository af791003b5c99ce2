/** The X server's own auto-repeat, in the real window. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delay } from "../../lib/base/async/deadline.ts";
import { eventually } from "../support/waiting.ts";
import { closeWindow, colour, dimmed, openWindow, titled, windowTest } from "./real_window.ts";

/** Writes each key that it gets to a file at once. */
const claude = String.raw`stty raw -echo; printf '\033]7501;state=idle\033\\'; exec cat > keys`;
/** The X server starts to repeat after 660 ms. */
const HOLD_MS = 1300;

windowTest("a held key stays where it went down", { claude }, async (world, desktop, t) => {
  const { id, worktree } = await world.json(["new", "--title", "waiting"]);
  await world.status(id, "idle");
  const title = "waiting – Pond";
  const hold = async (key, meanwhile) => {
    await desktop.run("xdotool", "keydown", key);
    await meanwhile();
    await delay(HOLD_MS);
    await desktop.run("xdotool", "keyup", key);
  };
  let read = 0;
  /** What the terminal got since the last time, up to a key that is typed now. */
  const got = async () => {
    await desktop.type(".");
    const keys = () =>
      existsSync(`${worktree}/keys`) ? Deno.readTextFileSync(`${worktree}/keys`).slice(read) : "";
    await eventually(() => keys().endsWith("."), "the last key");
    const text = keys();
    read += text.length;
    return text.slice(0, -1);
  };
  await openWindow(world, desktop);

  await t.step("Return that picks an agent in the palette", async () => {
    await desktop.press("ctrl+shift+k");
    await dimmed(desktop);
    await desktop.type("waiting");
    await hold("Return", () => titled(desktop, title));
    assert.equal(await got(), "");
  });

  await t.step("Return or Esc that refuses a sheet", async () => {
    for (const key of ["Return", "Escape"]) {
      const refused = world.pond(["read", id], { elsewhere: true });
      await eventually(
        () => desktop.pointsOf(colour("attention-wash")).filter(({ x }) => x < 300).length > 500,
        "a request",
      );
      await desktop.press("ctrl+shift+j");
      await dimmed(desktop);
      await hold(key, async () => assert.equal((await refused).code, 3));
      assert.equal(await got(), "");
    }
  });

  await t.step("the letter of a shortcut, after its modifiers are let go", async () => {
    await desktop.press("ctrl+shift+k");
    await dimmed(desktop);
    await desktop.run("xdotool", "keydown", "ctrl+shift");
    await hold("k", () => desktop.run("xdotool", "keyup", "ctrl+shift"));
    assert.equal(await got(), "");
  });

  await t.step("a key that goes down in the terminal repeats there", async () => {
    await hold("Return", () => {});
    assert.match(await got(), /^\r{3,}$/);
  });

  await t.step("Return that was down before the window opened", async () => {
    await closeWindow(world, desktop);
    await hold("Return", () => openWindow(world, desktop, title));
    assert.equal(await got(), "");
  });
});
