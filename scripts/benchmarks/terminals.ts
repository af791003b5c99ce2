/** Measures the built daemon and tmux in turn. docs/performance.md describes the method. */
import { chooseCases } from "./options.ts";
import { printHeading, printRow } from "./report.ts";
import { run } from "./run.ts";
import { CASES } from "./terminals/cases.ts";
import type { Host } from "./terminals/host.ts";
import { writeLoad } from "./terminals/loads.ts";
import { startPond } from "./terminals/pond.ts";
import { startTmux } from "./terminals/tmux.ts";
import { Workload } from "./terminals/workload.ts";

const { runs, chosen } = chooseCases(CASES, 5);
printHeading(await run("tmux", ["-V"]));

using workload = new Workload();
for (const { rows, load, amount, measure } of chosen) {
  const once = async (starting: Promise<Host>): Promise<number[]> => {
    await using host = await starting;
    return await measure(host, workload);
  };
  await writeLoad(workload.load, load, amount);
  const [pond, tmux]: number[][][] = [[], []];
  for (let i = 0; i < runs; i++) {
    pond.push(await once(startPond(workload)));
    tmux.push(await once(startTmux(workload)));
  }
  rows.forEach((row, at) =>
    printRow({ ...row, pond: pond.map((run) => run[at]), peer: tmux.map((run) => run[at]) })
  );
}
