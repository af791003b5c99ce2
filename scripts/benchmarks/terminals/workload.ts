import type { Host } from "./host.ts";
import { SIZE } from "./loads.ts";

const RESULT_TIMEOUT_MS = 120_000;

/**
 * The program in every terminal, Pond's and tmux's alike. It times itself, and stops the clock when
 * the terminal answers a query that follows the load, so all of the load has then been taken in.
 */
const PROGRAM = String.raw`#!/usr/bin/env bash
[ "$1" = --version ] && { echo "2.1.358 (Claude Code)"; exit; }
cd "$(dirname "$0")/.."
stty -echo
sleep "$(cat pause)"
LC_NUMERIC=C TIMEFORMAT=%R
{ time { cat load; printf '\033[6n'; read -r -d R; }; } 2> partial
stty size >> partial
mv partial result
read -r
`;

/** A scratch folder with a stand-in `claude` that prints the file `load`. */
export class Workload implements Disposable {
  // Under /tmp, because macOS's own temporary folder is too long for a socket's path.
  readonly folder = Deno.realPathSync(Deno.makeTempDirSync({ dir: "/tmp", prefix: "pond-bench-" }));
  readonly program = `${this.folder}/bin/claude`;
  readonly load = `${this.folder}/load`;

  constructor() {
    Deno.mkdirSync(`${this.folder}/bin`);
    Deno.writeTextFileSync(this.program, PROGRAM, { mode: 0o755 });
  }

  /** Prints the load in a new terminal, `pause` seconds after its start, and returns the seconds that took. */
  async print(host: Host, pause: number): Promise<number> {
    const result = `${this.folder}/result`;
    Deno.writeTextFileSync(`${this.folder}/pause`, `${pause}`);
    const watcher = Deno.watchFs(this.folder, { recursive: false });
    const timer = setTimeout(() => watcher.close(), RESULT_TIMEOUT_MS);
    try {
      await host.open();
      for await (const { paths } of watcher) {
        if (!paths.includes(result)) continue;
        const [seconds, size] = Deno.readTextFileSync(result).split("\n");
        Deno.removeSync(result);
        if (size !== `${SIZE.rows} ${SIZE.cols}`) {
          throw new Error(`The terminal's size is ${size}.`);
        }
        return Number(seconds);
      }
      throw new Error("The terminal did not take in the load in time.");
    } finally {
      clearTimeout(timer);
    }
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.folder, { recursive: true });
  }
}
