/** Times the real window beside tmux in xterm, under Xvfb. docs/performance.md has the method. */
import { delay } from "../../lib/base/async/deadline.ts";
import { HISTORY_LINES } from "../../lib/base/limits.ts";
import { chooseCases } from "./options.ts";
import { printHeading, printRow, type Row } from "./report.ts";
import { colouredLines, writeLoad } from "./terminals/loads.ts";
import { Workload } from "./terminals/workload.ts";
import { type Display, openDisplay } from "./window/display.ts";
import { pondViewer, tmuxViewer, type Viewer } from "./window/viewers.ts";

const AGENTS = 30;
const KEYS = 100;
const SETTLE_MS = 1500;

interface Case {
  rows: Omit<Row, "pond" | "peer" | "unit">[];
  /** Gives the times for each row. */
  measure(viewer: Viewer, display: Display, workload: Workload): Promise<number[][]>;
}

/** Each terminal has a patch of its own colour, whose blue changes with every key. */
const colourOf = (terminal: number, keys = 0) =>
  `#c9${(0x40 + terminal).toString(16)}${keys % 2 ? "f1" : "11"}`;

function patchJob(terminal: number, before: string): string {
  return String.raw`${before}
    paint() { printf '\033[H\033[48;2;201;${0x40 + terminal};%sm        \033[m' $1; }
    printf '\033]7501;state=idle\007'; echo > result
    while paint 17; read -r -n 1 && paint 241 && read -r -n 1; do :; done`;
}

const FULL_SCREEN = String.raw`printf '\033[?1049h'; head -n 35 load`;

/** Opens the window, and gives the place of the first terminal's patch. */
async function showFirst(viewer: Viewer, display: Display) {
  await viewer.show();
  await delay(SETTLE_MS);
  if (viewer.hasOverview) viewer.step(1);
  await delay(SETTLE_MS);
  return await display.find(colourOf(0));
}

function typing(work: string, floods: number, target?: string): Case {
  return {
    rows: [{ work, target }],
    async measure(viewer, display, workload) {
      await workload.start(viewer, patchJob(0, FULL_SCREEN));
      for (let i = 0; i < floods; i++) await workload.flood(viewer);
      const point = await showFirst(viewer, display);
      // The floods have been looked at, so the window may still follow them.
      for (const direction of [1, -1] as const) {
        for (let i = 0; i < floods; i++) await delay(SETTLE_MS).then(() => viewer.step(direction));
      }
      await display.find(colourOf(0));
      const times: number[] = [];
      for (let key = 1; key <= KEYS; key++) {
        await delay(80 + key % 17);
        times.push(
          await display.time(() => display.press("z"), { point, colour: colourOf(0, key) }),
        );
      }
      return [times];
    },
  };
}

function switching(kind: string, before: string): Case {
  return {
    rows: [
      { work: `Switching to an agent for the first time, ${kind}`, target: "50 ms" },
      { work: "  between two agents", target: "50 ms" },
      { work: `  opening the window with ${AGENTS} agents`, target: "0.8 s" },
    ],
    async measure(viewer, display, workload) {
      for (let i = 0; i < AGENTS; i++) await workload.start(viewer, patchJob(i, before));
      const point = await showFirst(viewer, display);
      let shown = 0;
      const step = async (direction: 1 | -1) => {
        await delay(600);
        const colour = colourOf(shown += direction);
        return await display.time(() => viewer.step(direction), { point, colour });
      };
      const [first, again, opening]: number[][] = [[], [], []];
      while (shown < AGENTS - 1) first.push(await step(1));
      for (let i = 0; i < 10; i++) again.push(await step(-1), await step(1));
      for (let i = 0; i < 5; i++) {
        await display.closeWindow();
        await delay(SETTLE_MS);
        opening.push(await display.time(viewer.show, { point, colour: colourOf(shown) }));
        await delay(SETTLE_MS);
      }
      return [first, again, opening];
    },
  };
}

const CASES: Record<string, Case> = {
  paint: typing("Key to paint", 0, "20 ms"),
  floods: typing("Key to paint beside three floods", 3),
  switch: switching("full-screen", FULL_SCREEN),
  history: switching("10,000 lines", "cat load"),
};

const { runs, chosen } = chooseCases(CASES, 1);
using workload = new Workload();
await using display = await openDisplay();
await writeLoad(workload.load, colouredLines, { pieces: HISTORY_LINES });
printHeading("tmux in xterm");
for (const { rows, measure } of chosen) {
  const [pond, peer] = [0, 1].map(() => rows.map((): number[] => []));
  for (let run = 0; run < runs; run++) {
    for (const [start, times] of [[pondViewer, pond], [tmuxViewer, peer]] as const) {
      await using viewer = await start(workload, display);
      (await measure(viewer, display, workload)).forEach((found, at) => times[at].push(...found));
      await display.closeWindow();
    }
  }
  rows.forEach((row, at) => printRow({ ...row, unit: "ms", pond: pond[at], peer: peer[at] }));
}
