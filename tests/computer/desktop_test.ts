import assert from "node:assert/strict";
import { COLOURS } from "../../helper/bursts.ts";
import { openX11 } from "../../helper/desktop/linux/desktop.ts";
import { isRefusal } from "../../lib/core/refusals.ts";
import { ROOT } from "../support/world.ts";
import { stageTest } from "./support/stage.ts";

stageTest("the X11 back end", {}, async (stage, t) => {
  const { world, user, desktop } = stage;

  await t.step(
    "tells the user's keys and clicks from a program's, and ignores the mouse moving",
    async () => {
      const x11 = openX11(world.env);
      x11.displays();
      user.moveBy(5, 5);
      await desktop.press("Escape", "a");
      await desktop.click({ x: 1200, y: 700 });
      user.click();
      user.press("a");
      user.press("Escape");
      user.press("Control_L", "Escape");
      x11.displays();
      assert.deepEqual(x11.userInput(), ["click", "key", "escape", "key", "control-escape"]);
    },
  );
});

Deno.test("on Wayland, and with no display, it says what it cannot do", () => {
  const cases = [
    [{ WAYLAND_DISPLAY: "wayland-0" }, "computer-wayland"],
    [{ XDG_SESSION_TYPE: "wayland" }, "computer-wayland"],
    [{}, "computer-no-display"],
  ];
  for (const [env, code] of cases) {
    assert.throws(() => openX11(env), (error) => isRefusal(error, code));
  }
});

Deno.test("the outline's colours are the blobs'", () => {
  const tokens = Deno.readTextFileSync(`${ROOT}/ui/style/tokens.css`);
  const blobs = [...tokens.matchAll(/--blob-\d+: #(\w+)/g)].map(([, hex]) => parseInt(hex, 16));
  assert.deepEqual(COLOURS, blobs);
});
