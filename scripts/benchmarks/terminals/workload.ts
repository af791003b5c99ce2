import { execFileSync } from "node:child_process";
import { deadline } from "../../../lib/base/async/deadline.ts";
import type { Host } from "./host.ts";
import { SIZE } from "./loads.ts";

const RESULT_TIMEOUT_MS = 120_000;

/** The program in every terminal, Pond's and tmux's alike. It runs the shell code in `job`. */
const PROGRAM = `#!/usr/bin/env bash
[ "$1" = --version ] && { echo "2.1.358 (Claude Code)"; exit; }
cd "$(dirname "$0")/.."
stty -echo
eval "$(cat job)"
`;

/** Stops its clock when the terminal answers a query that follows the load, and so has taken it in. */
const PRINT = String.raw`
LC_NUMERIC=C TIMEFORMAT=%R
{ time { cat load; printf '\033[6n'; read -r -d R; }; } 2> partial
echo "$(cat partial) $(stty size)" > result
read -r`;

/** A scratch folder with a stand-in `claude`, and a file `load` for it to print. */
export class Workload implements Disposable {
  // Under /tmp, because macOS's own temporary folder is too long for a socket's path.
  readonly folder = Deno.realPathSync(Deno.makeTempDirSync({ dir: "/tmp", prefix: "pond-bench-" }));
  readonly program = `${this.folder}/bin/claude`;
  readonly load = `${this.folder}/load`;
  /** A named pipe, as `job` is. */
  readonly result = `${this.folder}/result`;

  constructor() {
    Deno.mkdirSync(`${this.folder}/bin`);
    Deno.writeTextFileSync(this.program, PROGRAM, { mode: 0o755 });
    execFileSync("mkfifo", [`${this.folder}/job`, this.result]);
  }

  /** Runs `job` in a new terminal, and gives what it writes to `result`. */
  start(host: Host, job: string): Promise<string> {
    return this.resultOf(Promise.all([host.open(), Deno.writeTextFile(`${this.folder}/job`, job)]));
  }

  async resultOf(work: Promise<unknown>): Promise<string> {
    const both = Promise.all([Deno.readTextFile(this.result), work]);
    return (await deadline(both, RESULT_TIMEOUT_MS, () => new Error("No result came.")))[0];
  }

  /** Prints the load in a new terminal, `pause` seconds after its start, and returns the seconds that took. */
  async print(host: Host, pause: number): Promise<number> {
    const [seconds, rows, cols] = (await this.start(host, `sleep ${pause}${PRINT}`)).split(" ").map(
      Number,
    );
    if (rows !== SIZE.rows || cols !== SIZE.cols) {
      throw new Error(`The terminal's size is ${cols} by ${rows}.`);
    }
    return seconds;
  }

  /** Prints the load over and over in a new terminal. */
  async flood(host: Host): Promise<void> {
    await this.start(host, "echo > result; while cat load; do :; done");
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.folder, { recursive: true });
  }
}
