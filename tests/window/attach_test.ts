import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { PNG } from "pngjs";
import { eventually } from "../support/waiting.ts";
import { answerRead, dimmed, onScreen, openWindow, titled, windowTest } from "./real_window.ts";

const picture = (shade) =>
  PNG.sync.write({ width: 2, height: 2, data: new Uint8Array(16).fill(shade) });
const MIDDLE = { x: 800, y: 500 };

windowTest(
  "drops and pasted images reach the model from the real window",
  {},
  async (world, desktop) => {
    const page =
      pathToFileURL(world.write("in/a page é.html", "<title>Foreign</title>PAGE-TEXT")).href;
    const uploads = () =>
      existsSync(`${world.pondHome}/uploads`) && world.files(`${world.pondHome}/uploads`).size;
    const last = () => JSON.stringify(world.api.requests.at(-1) ?? "");
    const images = () => last().match(/"type":"image"/g)?.length;
    await openWindow(world, desktop);
    await desktop.press("ctrl+shift+n");
    await dimmed(desktop);
    await desktop.type("~/code/app\nLook");

    // Neither a page of this computer nor an address navigates the window.
    await desktop.drop([`${world.api.url}/page`, page], MIDDLE);
    await eventually(() => uploads() === 1);
    await desktop.copyAs("image/png", world.write("in/1.png", picture(10)));
    await desktop.press("ctrl+v");
    await eventually(() => uploads() === 2);
    await desktop.press("Return");
    await titled(desktop, "Look – Pond");
    await eventually(() => last().includes("PAGE-TEXT"));
    assert.equal(images(), 1);

    const [{ id }] = await world.json(["list"]);
    await world.status(id, "idle");
    // The test reads the screen from the command line, which the owner has to allow.
    assert.equal(await answerRead(world, desktop, { id }), 0);
    const named = (name) => onScreen(world, id, new RegExp(`${name}-\\w+\\.png`));
    await desktop.drop([pathToFileURL(world.write("in/dropped.png", picture(20))).href], MIDDLE);
    await named("dropped");
    await desktop.press("ctrl+shift+v");
    await named("dropped[^]*image");
    await desktop.type("and these");
    await onScreen(world, id, /and\s+these/);
    await desktop.press("Return");
    await eventually(() => last().includes("and these"));
    assert.equal(images(), 3);
  },
);
