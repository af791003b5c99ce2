import { HISTORY_LINES } from "../../../lib/base/limits.ts";
import { Pty } from "../../../lib/core/terminal/pty.ts";
import { run } from "../run.ts";
import { Typist } from "./echoes.ts";
import type { Host } from "./host.ts";
import { SIZE } from "./loads.ts";
import type { Workload } from "./workload.ts";

interface Tmux extends Host {
  /** The arguments of a client that shows the newest terminal. */
  attach: string[];
  tmux(...args: string[]): Promise<string>;
}

/** A tmux server on a private socket, with no status line and Pond's length of history. */
export async function startTmux(workload: Workload): Promise<Tmux> {
  const home = Deno.makeTempDirSync({ dir: workload.folder });
  const env = { HOME: home, SHELL: "/bin/sh", PATH: Deno.env.get("PATH") ?? "" };
  const settings = [
    "set -s exit-empty off",
    "set -g status off",
    `set -g history-limit ${HISTORY_LINES}`,
  ];
  Deno.writeTextFileSync(`${home}/settings`, settings.join("\n"));
  const server = ["-u", "-S", `${home}/socket`, "-f", `${home}/settings`];
  const tmux = (...args: string[]): Promise<string> => run("tmux", [...server, ...args], env);
  const attach = [...server, "attach"];
  const size = ["-x", `${SIZE.cols}`, "-y", `${SIZE.rows}`];
  await tmux("start-server");
  return {
    attach,
    tmux,
    open: async () => void await tmux("new-session", "-d", ...size, workload.program),
    pid: async () => Number(await tmux("display-message", "-p", "#{pid}")),
    async timeEchoes() {
      const typist = new Typist();
      const drawn = Promise.withResolvers<void>();
      const client = new Pty(
        { file: "/usr/bin/env", args: ["tmux", ...attach], cwd: home, env },
        SIZE,
        { data: (output) => typist.see(output), pause: drawn.resolve },
      );
      await drawn.promise;
      const times = await typist.time((key) => client.writeSome(new TextEncoder().encode(key)));
      client.close();
      return times;
    },
    [Symbol.asyncDispose]: async () => void await tmux("kill-server"),
  };
}
