import { HISTORY_LINES } from "../../../lib/limits.ts";
import { run } from "../run.ts";
import type { Host } from "./host.ts";
import { colouredLines, erasingLines, fullScreenFrames, writeLoad } from "./loads.ts";
import type { Workload } from "./workload.ts";

export interface Case {
  title: string;
  unit: "s" | "MB";
  prepare(workload: Workload): void;
  measure(host: Host, workload: Workload): Promise<number>;
}

const FLOOD_BYTES = 50_000_000;
const TERMINALS = 30;
/** Lets the command that opened the terminal end before the clock starts. */
const SETTLE_SECONDS = 0.5;

function flood(title: string, load: () => Iterable<string>): Case {
  return {
    title,
    unit: "s",
    prepare: (workload) => writeLoad(workload.load, load(), { bytes: FLOOD_BYTES }),
    measure: (host, workload) => workload.print(host, SETTLE_SECONDS),
  };
}

export const CASES: Record<string, Case> = {
  lines: flood("50 MB of coloured lines", colouredLines),
  erasing: flood("50 MB of lines that each erase", erasingLines),
  frames: flood("50 MB of full-screen redraws", fullScreenFrames),
  memory: {
    title: "30 terminals of 10,000 lines",
    unit: "MB",
    prepare: (workload) => writeLoad(workload.load, colouredLines(), { pieces: HISTORY_LINES }),
    async measure(host, workload) {
      for (let i = 0; i < TERMINALS; i++) await workload.print(host, 0);
      const kibibytes = Number(await run("ps", ["-o", "rss=", "-p", `${await host.pid()}`]));
      return kibibytes * 1024 / 1e6;
    },
  },
};
