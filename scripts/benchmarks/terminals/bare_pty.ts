import { Pty } from "../../../lib/core/terminal/pty.ts";
import type { Host } from "./host.ts";
import { SIZE } from "./loads.ts";
import type { Workload } from "./workload.ts";

const QUERY = "\x1b[6n";
const ANSWER = new TextEncoder().encode("\x1b[1;1R");

/** The least that a terminal can do: it throws output away, and answers the query that ends it. */
export function startBarePty(workload: Workload): Promise<Host> {
  const ptys: Pty[] = [];
  const env = { PATH: Deno.env.get("PATH") ?? "" };
  const open = () => {
    let tail = "";
    const pty = new Pty({ file: workload.program, args: [], cwd: "/", env }, SIZE, {
      data(bytes) {
        tail = (tail + String.fromCharCode(...bytes.subarray(-QUERY.length))).slice(-QUERY.length);
        if (tail === QUERY) pty.writeSome(ANSWER);
      },
      pause() {},
    });
    ptys.push(pty);
    return Promise.resolve();
  };
  return Promise.resolve({
    open,
    pid: () => Promise.resolve(Deno.pid),
    timeEchoes: () => Promise.reject(new Error("A bare PTY has no viewer.")),
    async [Symbol.asyncDispose]() {
      for (const pty of ptys) pty.close();
      await Promise.all(ptys.map((pty) => pty.exited));
    },
  });
}
