import { HISTORY_LINES } from "../../../lib/base/limits.ts";
import { residentMegabytes } from "../processes.ts";
import type { Row } from "../report.ts";
import { median, milliseconds, quantile } from "../statistics.ts";
import type { Host } from "./host.ts";
import { claudeFrames, colouredLines, erasingLines, type Load, writeLoad } from "./loads.ts";
import { recorded } from "./programs.ts";
import type { Workload } from "./workload.ts";

export interface Case {
  rows: Omit<Row, "pond" | "peer">[];
  load: Load;
  amount: Parameters<typeof writeLoad>[2];
  /** Measured as well as tmux. */
  peers?: ("Zellij" | "a bare PTY")[];
  /** Gives a figure for each row. */
  measure(host: Host, workload: Workload): Promise<number[]>;
}

const FLOOD = { bytes: 50_000_000 };
const FULL_HISTORY = { pieces: HISTORY_LINES };
/** Lets the command that opened the terminal end before the clock starts. */
const SETTLE_SECONDS = 0.5;

function flood(work: string, load: Load, target?: string): Case {
  return {
    rows: [{ work, unit: "s", target }],
    load,
    amount: FLOOD,
    measure: async (host, workload) => [await workload.print(host, SETTLE_SECONDS)],
  };
}

function programs(work: string, kind: Parameters<typeof recorded>[0]): Case {
  return {
    ...flood(`50 MB from ${work}`, () => recorded(kind), "ratio 0.4"),
    peers: ["Zellij", "a bare PTY"],
  };
}

/** Opens terminals and fills their history. Gives the seconds that took, and the memory after. */
async function fill(host: Host, workload: Workload, count: number): Promise<[number, number]> {
  const time = await milliseconds(async () => {
    for (let i = 0; i < count; i++) await workload.print(host, 0);
  });
  return [time / 1000, await residentMegabytes(await host.pid())];
}

export const CASES: Record<string, Case> = {
  lines: flood("50 MB of coloured lines", colouredLines, "ratio 0.7"),
  erasing: flood("50 MB of lines that each erase", erasingLines),
  frames: flood("50 MB of redraws recorded from Claude Code", claudeFrames, "ratio 1"),
  compilers: programs("compilers", "compilers"),
  git: programs("git log and git diff", "git"),
  grep: programs("grep", "grep"),
  progress: programs("progress bars", "progress"),
  text: programs("text with tabs and wide characters", "text"),
  memory: {
    peers: ["Zellij"],
    rows: [{ work: "30 terminals of 10,000 lines", unit: "MB", target: "ratio 0.7" }],
    load: colouredLines,
    amount: FULL_HISTORY,
    measure: async (host, workload) => (await fill(host, workload, 30)).slice(1),
  },
  echo: {
    rows: [
      { work: "Key to echo beside three floods", unit: "ms" },
      { work: "  its 99th percentile", unit: "ms", target: "5 ms, ratio 1" },
    ],
    load: colouredLines,
    amount: FLOOD,
    async measure(host, workload) {
      for (let i = 0; i < 3; i++) await workload.flood(host);
      await workload.start(host, "stty raw; echo > result; exec cat");
      const times = await host.timeEchoes();
      return [median(times), quantile(times, 0.99)];
    },
  },
  scale: {
    rows: [
      { work: "Opening and filling 300 terminals", unit: "s" },
      { work: "  over the first 30", unit: "times", target: "10" },
      { work: "Memory with 300 terminals", unit: "MB" },
      { work: "  over that with 30", unit: "times", target: "10" },
    ],
    load: colouredLines,
    amount: FULL_HISTORY,
    async measure(host, workload) {
      const [firstTime, firstMemory] = await fill(host, workload, 30);
      const [laterTime, memory] = await fill(host, workload, 270);
      const time = firstTime + laterTime;
      return [time, time / firstTime, memory, memory / firstMemory];
    },
  },
};
