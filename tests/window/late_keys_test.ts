/** WebKit's own queues of keys and clicks, in the real window. */
import assert from "node:assert/strict";
import { findBelow } from "../../scripts/benchmarks/processes.ts";
import { eventually } from "../support/waiting.ts";
import { dimmed, openWindow, titled, windowTest } from "./real_window.ts";

const claude = String.raw`stty raw -echo; printf '\033]7501;state=idle\033\\'; exec cat > keys`;
const [LEFT, RIGHT] = [{ x: 550, y: 500 }, { x: 1150, y: 500 }];

windowTest(
  "keys that a click overtakes reach their own agent",
  { claude },
  async (world, desktop) => {
    const keys = {};
    for (const title of ["one", "other"]) {
      const { id, worktree } = await world.json(["new", "--title", title]);
      await world.status(id, "idle");
      keys[title] = () => Deno.readTextFileSync(`${worktree}/keys`);
    }
    const window = await openWindow(world, desktop);
    await desktop.press("ctrl+shift+Down");
    await titled(desktop, "one – Pond");
    await desktop.press("ctrl+shift+k");
    await dimmed(desktop);
    await desktop.type("Open another agent\n");
    await desktop.type("other\n");
    await titled(desktop, "other – Pond");
    await dimmed(desktop, false);
    await desktop.click(LEFT);
    await titled(desktop, "one – Pond");

    const [page] = findBelow(window, /WebKitWebProcess/);
    Deno.kill(page, "SIGSTOP");
    try {
      await desktop.type("Fix it, then test.\n");
      await desktop.press("ctrl+c", "Up");
      await desktop.click(RIGHT);
      await desktop.type("No.");
    } finally {
      Deno.kill(page, "SIGCONT");
    }
    await eventually(() =>
      keys.other().endsWith("No.") && (keys.one() + keys.other()).includes("[A")
    );
    assert.deepEqual([keys.one(), keys.other()], ["Fix it, then test.\r\x03\x1b[A", "No."]);
  },
);
