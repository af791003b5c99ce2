/**
 * How quickly the Changes tab opens and scrolls: the built page in Chromium, joined to a real
 * daemon, and on Linux also the real window under Xvfb, where only the opening can be timed.
 */
import type { Page } from "playwright-core";
import { quantile } from "./statistics.ts";
import { support } from "./support.ts";

const RUNS = 5;
const FRAMES = 240;
/** Pixels a frame: a quick flick of a trackpad. */
const SCROLL_STEP = 120;

const CASES = [
  { title: "1,000 files of 50 lines", files: 1000, lines: 50 },
  { title: "50 files of 1,000 lines", files: 50, lines: 1000 },
  { title: "One file of 50,000 lines, unfolded", files: 1, lines: 50_000 },
];

const [{ PLAIN_SHELL, World }, { closeBrowser, openWindow }, { startDesktop }, real] = await Promise
  .all([
    support("support/world.ts"),
    support("ui/browser.ts"),
    support("window/desktop.ts"),
    support("window/real_window.ts"),
  ]);

const { eventually } = await support("support/waiting.ts");

/** Every second line differs between versions, so a file's diff has `lines` changed lines. */
function source(file: number, lines: number, version: number): string {
  return Array.from(
    { length: lines },
    (_, i) =>
      i % 2
        ? `export const value${i} = await lookUp("file ${file}", { retries: ${version} });\n`
        : `/** What entry ${i} of table ${file} stands for. */\n`,
  ).join("");
}

/** From the click on the tab until coloured code has been painted. It includes the daemon's scan. */
function timeOpening(page: Page): Promise<number> {
  return page.getByRole("tab", { name: "Changes" }).evaluate(async (tab: HTMLElement) => {
    const start = performance.now();
    tab.click();
    while (!document.querySelector(".syntax-keyword")) {
      document.querySelector<HTMLElement>(".diff-note button")?.click();
      await new Promise(requestAnimationFrame);
    }
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
  });
}

function timeFrames(page: Page): Promise<number[]> {
  return page.locator(".diff .virtual-list").evaluate(async (list, [frames, step]) => {
    const times: number[] = [];
    for (let last = await new Promise(requestAnimationFrame); times.length < frames;) {
      list.scrollTop += step;
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  }, [FRAMES, SCROLL_STEP]);
}

function percentile(values: number[], share: number): string {
  return quantile(values, share).toFixed(1);
}

await using desktop = Deno.build.os === "linux" ? await startDesktop() : null;

for (const { title, files, lines } of CASES) {
  const world = new World({ claude: PLAIN_SHELL, env: desktop?.env });
  try {
    const tree = (version: number) =>
      Array.from(
        { length: files },
        (_, i) => [`src/part${i % 25}/file${i}.ts`, source(i, lines, version)],
      );
    world.commit(world.repo, Object.fromEntries(tree(1)));
    const { id, worktree } = await world.json(["new", "--title", title]);
    await world.json(["daemon", "stop"]);
    for (const [path, text] of tree(2)) world.write(`${worktree}/${path}`, text);

    const [openings, frames]: number[][] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      // A new window has nothing cached.
      const ui = await openWindow(world);
      await ui.row(title).click();
      await ui.daemon.until(() => ui.daemon.agent(id).marks?.files === files);
      await ui.flush();
      openings.push(await timeOpening(ui.page));
      frames.push(...await timeFrames(ui.page));
      // The next window opens on the tab that this one leaves.
      await ui.chord("[");
      await ui.flush();
      await ui.close();
    }
    console.log(
      `${title}: opens in ${percentile(openings, 0.5)} ms; a scrolling frame takes ` +
        `${percentile(frames, 0.5)} ms (95th percentile ${percentile(frames, 0.95)} ms)`,
    );
    if (!desktop || files === 1) continue;

    await world.json(["daemon", "stop"]);
    const inWindow: number[] = [];
    for (let run = 0; run < RUNS; run++) {
      await real.openWindow(world, desktop, `${title} – Pond`);
      // The page is ready for keys once it offers to resume the agent.
      await real.drawn(desktop, "accent-fill");
      const start = performance.now();
      await desktop.press("ctrl+shift+d");
      await real.drawn(desktop, "added-line");
      inWindow.push(performance.now() - start);
      await desktop.press("ctrl+shift+bracketleft");
      await eventually(() => desktop.pointsOf(real.colour("added-line")).length === 0);
      await real.closeWindow(world, desktop);
    }
    console.log(
      `  In the real window, from the key to the pixels: ${percentile(inWindow, 0.5)} ms`,
    );
  } finally {
    await world.close();
  }
}
await closeBrowser();
