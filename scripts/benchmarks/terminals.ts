/** Measures the built daemon and its peers in turn. docs/performance.md describes the method. */
import { chooseCases } from "./options.ts";
import { printHeading, printRow } from "./report.ts";
import { run } from "./run.ts";
import { startBarePty } from "./terminals/bare_pty.ts";
import { CASES } from "./terminals/cases.ts";
import { writeLoad } from "./terminals/loads.ts";
import { startPond } from "./terminals/pond.ts";
import { startTmux } from "./terminals/tmux.ts";
import { Workload } from "./terminals/workload.ts";
import { startZellij } from "./terminals/zellij.ts";

const PEERS = { "Zellij": startZellij, "a bare PTY": startBarePty };

const { runs, chosen } = chooseCases(CASES, 5);
printHeading(await run("tmux", ["-V"]));

using workload = new Workload();
for (const { rows, load, amount, peers = [], measure } of chosen) {
  await writeLoad(workload.load, load, amount);
  const starts = [startPond, startTmux, ...peers.map((name) => PEERS[name])];
  const figures = starts.map((): number[][] => []);
  for (let i = 0; i < runs; i++) {
    for (const [at, start] of starts.entries()) {
      await using host = await start(workload);
      figures[at].push(await measure(host, workload));
    }
  }
  rows.forEach((row, at) => {
    const [pond, tmux, ...others] = figures.map((runs) => runs.map((run) => run[at]));
    printRow({ ...row, pond, peer: tmux });
    others.forEach((peer, i) =>
      printRow({ work: `  against ${peers[i]}`, unit: row.unit, pond, peer })
    );
  });
}
