/** Measures the built daemon and tmux in turn. docs/performance.md describes the method. */
import { resolve } from "node:path";
import arg from "arg";
import { type Case, CASES } from "./terminals/cases.ts";
import { run } from "./run.ts";
import { median } from "./statistics.ts";
import type { Host } from "./terminals/host.ts";
import { startPond } from "./terminals/pond.ts";
import { startTmux } from "./terminals/tmux.ts";
import { Workload } from "./terminals/workload.ts";

const USAGE = `Usage: deno task bench terminals [--runs N] [--dist DIR] [${
  Object.keys(CASES).join("|")
}]...`;

function parseOptions(): { runs: number; dist: string; cases: Case[] } {
  try {
    const options = arg({ "--runs": Number, "--dist": String }, { argv: Deno.args });
    const runs = options["--runs"] ?? 5;
    const names = options._.length > 0 ? options._ : Object.keys(CASES);
    if (Number.isInteger(runs) && runs > 0 && names.every((name) => Object.hasOwn(CASES, name))) {
      const dist = resolve(options["--dist"] ?? `${import.meta.dirname}/../../dist`);
      return { runs, dist, cases: names.map((name) => CASES[name]) };
    }
  } catch (error) {
    if (!(error instanceof arg.ArgError)) throw error;
  }
  console.error(USAGE);
  Deno.exit(2);
}

function summary(values: number[], unit: Case["unit"]): string {
  const show = (value: number): string => value.toFixed(unit === "s" ? 2 : 0);
  return `${show(median(values))} ${unit} (${show(Math.min(...values))} to ${
    show(Math.max(...values))
  })`;
}

function printRow(work: string, pond: string, tmux: string, ratio: string): void {
  console.log(work.padEnd(33) + pond.padEnd(26) + tmux.padEnd(26) + ratio);
}

const { runs, dist, cases } = parseOptions();
const tmuxVersion = await run("tmux", ["-V"]).catch(() => {
  console.error("The benchmark compares Pond with tmux. Install tmux and run it again.");
  Deno.exit(1);
});
console.log(
  `Medians of ${runs} runs, with their range. ${tmuxVersion}, Deno ${Deno.version.deno}, ${navigator.hardwareConcurrency} cores.\n`,
);
printRow("work", "Pond", "tmux", "ratio");

using workload = new Workload();
for (const { title, unit, prepare, measure } of cases) {
  const once = async (starting: Promise<Host>): Promise<number> => {
    await using host = await starting;
    return await measure(host, workload);
  };
  prepare(workload);
  const pond: number[] = [];
  const tmux: number[] = [];
  for (let i = 0; i < runs; i++) {
    pond.push(await once(startPond(workload, dist)));
    tmux.push(await once(startTmux(workload)));
  }
  printRow(
    title,
    summary(pond, unit),
    summary(tmux, unit),
    (median(pond) / median(tmux)).toFixed(2),
  );
}
console.log(`\nLoad average: ${Deno.loadavg().map((load) => load.toFixed(1)).join(", ")}`);
