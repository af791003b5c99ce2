import { HISTORY_LINES } from "../../../lib/base/limits.ts";
import { Pty } from "../../../lib/core/terminal/pty.ts";
import { findOrInstall } from "../conda.ts";
import { run } from "../run.ts";
import type { Host } from "./host.ts";
import { SIZE } from "./loads.ts";
import type { Workload } from "./workload.ts";

const VERSION = "0.43.1";
const SESSION = "bench";
const READY = "ready";

/**
 * One Zellij session with no bars, frames or plugins, and Pond's length of history. It opens tabs
 * only for a client, so one stays attached, and looks at an idle tab.
 */
export async function startZellij(workload: Workload): Promise<Host> {
  const program = await findOrInstall("zellij", VERSION);
  const home = Deno.makeTempDirSync({ dir: workload.folder });
  const files = {
    "settings.kdl": `
      scroll_buffer_size ${HISTORY_LINES}
      pane_frames false
      session_serialization false
      show_startup_tips false
      show_release_notes false
      load_plugins {}
      default_layout "${home}/idle.kdl"`,
    "idle.kdl":
      `layout { pane command="sh" { args "-c" "echo $PPID > pid; echo ${READY}; cat"; }; }`,
    "work.kdl": `layout { pane command="${workload.program}"; }`,
  };
  for (const [name, text] of Object.entries(files)) Deno.writeTextFileSync(`${home}/${name}`, text);
  const env = {
    HOME: home,
    TMPDIR: home,
    SHELL: "/bin/sh",
    PATH: Deno.env.get("PATH") ?? "",
    ZELLIJ_SOCKET_DIR: home,
    ZELLIJ_CONFIG_FILE: `${home}/settings.kdl`,
  };
  const act = (...args: string[]) => run(program, ["--session", SESSION, "action", ...args], env);

  const drawn = Promise.withResolvers<void>();
  let shown = "";
  const client = new Pty({ file: program, args: ["--session", SESSION], cwd: home, env }, SIZE, {
    data(bytes) {
      shown = shown.slice(-READY.length) + new TextDecoder().decode(bytes);
      if (shown.includes(READY)) drawn.resolve();
    },
    pause() {},
  });
  client.exited.then(() => drawn.reject(new Error(`Zellij did not start: ${shown}`)));
  await drawn.promise;
  const pid = Number(Deno.readTextFileSync(`${home}/pid`));
  return {
    async open() {
      await act("new-tab", "--layout", `${home}/work.kdl`);
      await act("go-to-tab", "1");
    },
    pid: () => Promise.resolve(pid),
    timeEchoes: () => Promise.reject(new Error("Echo is not timed in Zellij.")),
    async [Symbol.asyncDispose]() {
      await run(program, ["kill-session", SESSION], env);
      await client.exited;
    },
  };
}
