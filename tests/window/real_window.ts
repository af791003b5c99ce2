/** The built window on a private desktop, started by the built daemon. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { eventually } from "../support/waiting.ts";
import { ROOT, World } from "../support/world.ts";
import { startDesktop } from "./desktop.ts";

/** Like `worldTest`, but `body` also gets the desktop. Only Linux can make a private one. */
export function windowTest(name, options, body) {
  const ignore = Deno.build.os !== "linux";
  Deno.test({ name, ignore, sanitizeOps: false, sanitizeResources: false }, async (t) => {
    await using desktop = await (options.desktop ?? startDesktop)();
    const world = new World({ ...options, env: desktop.env });
    try {
      await body(world, desktop, t);
    } finally {
      await world.close();
    }
  });
}

/** A design token's `#rrggbb` value in the light theme, which a private desktop has. */
export function colour(token) {
  const tokens = Deno.readTextFileSync(join(ROOT, "ui/style/tokens.css"));
  return new RegExp(`--${token}: (#[0-9a-f]{6});`).exec(tokens)[1];
}

export function titled(desktop, title) {
  return eventually(async () => await desktop.activeTitle() === title, `the title ${title}`);
}

/** Runs `pond`, and waits until the window has the keyboard and has been drawn. Returns its pid. */
export async function openWindow(world, desktop, title = "Pond") {
  const { code, stderr } = await world.pond([]);
  assert.equal(code, 0, stderr);
  await titled(desktop, title);
  await eventually(() => desktop.pointsOf(colour("canvas")).length > 0);
  return Number(await desktop.run("xdotool", "getactivewindow", "getwindowpid"));
}

/** Asks the window manager to close it, as its close button does. */
export async function closeWindow(world, desktop) {
  await desktop.press("alt+F4");
  await eventually(async () => !(await world.json(["daemon", "status"])).window);
}

/**
 * Runs `pond read` from a shell that has no right to, opens the sheet that follows, and calls `act`
 * with a point on its grant button once that is ready. Returns the exit code.
 */
export async function answerRead(world, desktop, { id, elsewhere, act = desktop.click }) {
  // A sheet is clear of the sidebar's card, and dims the notices.
  const washed = (where) => desktop.pointsOf(colour("attention-wash")).filter(where);
  const card = () => washed(({ x }) => x < 240);
  const button = () => washed(({ x }) => x > 800);
  const reading = world.pond(["read", id], { elsewhere });
  await eventually(() => card().length > 500, "a request");
  await desktop.press("ctrl+shift+j");
  await dimmed(desktop);
  await eventually(() => button().length > 500, "a ready grant button");
  await act(button()[300]);
  const { code } = await reading;
  await eventually(() => desktop.pointsOf(colour("canvas")).length > 50_000 && card().length === 0);
  return code;
}

/** Waits until a patch of the screen has a design token's colour, and returns its points. */
export function drawn(desktop, token) {
  return eventually(() => {
    const points = desktop.pointsOf(colour(token));
    return points.length > 500 && points;
  }, token);
}

/** Waits until a dialog dims the page, or with `false` until none does. */
export function dimmed(desktop, wanted = true) {
  const isDimmed = () => desktop.pointsOf(colour("canvas")).length < 50_000;
  return eventually(() => isDimmed() === wanted, wanted ? "a dialog" : "no dialog");
}

/** Waits for an agent's screen to match. */
export async function onScreen(world, id, pattern) {
  try {
    return await eventually(async () => (await world.screen(id)).match(pattern), pattern);
  } catch (error) {
    throw new Error(`${error.message} in:\n${await world.screen(id)}`);
  }
}
