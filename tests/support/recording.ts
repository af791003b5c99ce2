/** Records what the pinned Claude Code draws. */
import { Buffer } from "node:buffer";
import { Window } from "../../lib/core/terminal/testing/window.ts";
import { World } from "./world.ts";

const TURNS = 4;
const [PAGE_UP, PAGE_DOWN, CTRL_END] = ["\x1b[5~", "\x1b[6~", "\x1b[1;5F"];

function answer(turn) {
  const section = (n) =>
    [
      `## Step ${turn}.${n}: the **naïve** cache — 日本語 ✅`,
      `The handler reads \`config[${n}]\` twice, so *every* request waits. `.repeat(1 + n % 4),
      `- see [the guide](https://example.com/${n})\n- keep the order of ${n} writes`,
      `\`\`\`ts\nexport async function load${n}(id: string) {\n  // Retries ${n} times.\n  return await fetchRow(id, { retries: ${n}, table: "rows" });\n}\n\`\`\``,
      `| file | lines |\n| --- | --- |\n| load${n}.ts | ${n * 37} |`,
    ].join("\n\n");
  const sections = Array.from({ length: 6 }, (_, n) => section(n));
  return { text: `${sections.join("\n\n")}\n\nFinished${turn}` };
}

/** Gives the `start`, up to its first prompt, and the `frames` of some answers and of scrolling. */
export async function recordClaude() {
  const world = new World();
  try {
    const owner = await world.owner();
    const { id } = await world.json(["new"]);
    await world.status(id, "idle");
    const terminal = await owner.terminal(id);
    await owner.sees(terminal, /❯/);
    const output = owner.output.get(terminal);
    const started = output.length;
    for (let turn = 0; turn < TURNS; turn++) {
      world.api.script[`ASK${turn}`] = [answer(turn)];
      await world.json(["send", id, `ASK${turn} about the cache`]);
      await owner.sees(terminal, new RegExp(`Finished${turn}`));
      await owner.status(id, "idle");
    }
    for (const key of [PAGE_UP, PAGE_DOWN]) {
      for (let page = 0; page < 3 * TURNS; page++) {
        const before = output.length;
        await owner.type(terminal, key);
        await owner.until(() => output.length > before, "a redraw");
      }
    }
    // Not every piece of output answers a key, so the scrolling may still be behind.
    await owner.type(terminal, CTRL_END);
    const window = new Window({ cols: 120, rows: 36 });
    let ended = 0;
    await owner.until(() => {
      while (ended < output.length) window.data(output[ended++]);
      return window.lines().join("\n").includes(`Finished${TURNS - 1}`);
    }, "the end of the last answer");
    const [start, frames] = [output.slice(0, started), output.slice(started, ended)];
    return { start: Buffer.concat(start), frames: Buffer.concat(frames) };
  } finally {
    await world.close();
  }
}
