/** Times short commands beside an empty Deno script. docs/performance.md describes the method. */
import { executable } from "../../lib/os/install/layout.ts";
import { quote } from "../../lib/core/sandbox/shell.ts";
import { INSTALL } from "../../tests/support/install.ts";
import { printHeading, printRow } from "./report.ts";
import { startPond } from "./terminals/pond.ts";
import { Workload } from "./terminals/workload.ts";

const AGENTS = 30;
const RUNS = 41;

using workload = new Workload();
await using host = await startPond(workload, {});
const write = (name: string, text: string) => {
  Deno.writeTextFileSync(`${workload.folder}/${name}`, text);
  return name;
};
const hook = (name: string, fields: object) => {
  const input = JSON.stringify({
    hook_event_name: name,
    session_id: crypto.randomUUID(),
    ...fields,
  });
  return `${quote(executable(INSTALL, "pond"), "hook", "--home", host.env.POND_HOME)} < ${
    write(name, input)
  }`;
};
const commands = {
  empty: `DENO_NO_UPDATE_CHECK=1 ${quote(Deno.execPath(), "run", write("empty.js", ""))}`,
  [`pond list, with ${AGENTS} agents`]: quote(executable(INSTALL, "pond"), "list"),
  "The hook before a prompt": hook("UserPromptSubmit", { prompt: "Fix the login redirect" }),
  "The hook before a tool": hook("PreToolUse", {
    tool_name: "Bash",
    tool_input: { command: "ls" },
    cwd: host.repo,
  }),
};
const timed = Object.values(commands).map((command) => `time ${command} >/dev/null || exit`);

for (let i = 1; i < AGENTS; i++) await workload.start(host, "echo > result; read -r");
// The commands run in turn inside the last agent, as its hooks would.
await workload.start(
  host,
  `LC_NUMERIC=C TIMEFORMAT=%R
  (for run in $(seq ${RUNS}); do ${timed.join("; ")}; done) 2> times; echo > result; read -r`,
);
const lines = Deno.readTextFileSync(`${workload.folder}/times`).trim().split("\n");
if (lines.length !== RUNS * timed.length || lines.some((line) => !Number(line))) {
  throw new Error(`A command failed:\n${lines.slice(-3).join("\n")}`);
}
const timesOf = (index: number) =>
  lines.filter((_, at) => at % timed.length === index).map((seconds) => Number(seconds) * 1000);
printHeading("an empty Deno script");
Object.keys(commands).forEach((work, index) => {
  if (index > 0) {
    printRow({ work, unit: "ms", pond: timesOf(index), peer: timesOf(0), target: "ratio 2" });
  }
});
