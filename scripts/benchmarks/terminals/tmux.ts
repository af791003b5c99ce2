import { HISTORY_LINES } from "../../../lib/limits.ts";
import { run } from "../run.ts";
import type { Host } from "./host.ts";
import { SIZE } from "./loads.ts";
import type { Workload } from "./workload.ts";

/** A tmux server on a private socket, with no configuration but the length of its history. */
export async function startTmux(workload: Workload): Promise<Host> {
  const home = Deno.makeTempDirSync({ dir: workload.folder });
  const env = { HOME: home, SHELL: "/bin/sh", PATH: Deno.env.get("PATH") ?? "" };
  const tmux = (...args: string[]): Promise<string> =>
    run("tmux", ["-u", "-S", `${home}/socket`, "-f", "/dev/null", ...args], env);
  await tmux(
    "start-server",
    ";",
    "set",
    "-s",
    "exit-empty",
    "off",
    ";",
    "set",
    "-g",
    "history-limit",
    `${HISTORY_LINES}`,
  );
  return {
    open: async () =>
      void await tmux(
        "new-session",
        "-d",
        "-x",
        `${SIZE.cols}`,
        "-y",
        `${SIZE.rows}`,
        workload.program,
      ),
    pid: async () => Number(await tmux("display-message", "-p", "#{pid}")),
    [Symbol.asyncDispose]: async () => void await tmux("kill-server"),
  };
}
