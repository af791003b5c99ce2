/** Starting agents and keeping them, beside the background sessions that `claude agents` lists. */
import { delay } from "../../../lib/base/async/deadline.ts";
import { kernel } from "../../../lib/os/platform/kernel.ts";
import { quote } from "../../../lib/core/sandbox/shell.ts";
import { familyOf, proportionalMegabytes } from "../processes.ts";
import { printHeading, printRow } from "../report.ts";
import { run } from "../run.ts";
import { milliseconds } from "../statistics.ts";
import { support } from "../support.ts";

const AGENTS_EACH_RUN = 5;
/** In which the last agent goes idle, and Claude Code's supervisor readies a spare. */
const PAUSE_MS = 1500;
const SETTLE_MS = 8000;
const PATIENCE_MS = 60_000;

const { World } = await support("support/world.ts");
const { ended } = await support("support/waiting.ts");
type Scratch = InstanceType<typeof World>;

/** From the command to the model's first request. */
async function timeStart(world: Scratch, number: number, command: string): Promise<number> {
  const [word, asked] = [`TASK${number}X`, Promise.withResolvers<void>()];
  world.api.script[word] = [() => (asked.resolve(), { text: "Done." })];
  AbortSignal.timeout(PATIENCE_MS).onabort = () => asked.reject(new Error(`No start: ${command}`));
  const text = `. ~/.bashrc; cd ${quote(world.repo)} && ${command} ${word}`;
  let running: Promise<unknown> | undefined;
  const ms = await milliseconds(() => {
    running = run("/bin/bash", ["-c", text], world.env).catch(asked.reject);
    return asked.promise;
  });
  await running;
  await delay(PAUSE_MS);
  return ms;
}

export async function besideClaudeAgents(runs: number): Promise<void> {
  const [ours, theirs] = [new World(), new World()];
  // The supervisor leaves its starter's tree. Only what this run started has this home folder.
  const supervised = () =>
    kernel.pids().filter((pid) => kernel.environmentOf(pid).includes(`HOME=${theirs.home}`));
  try {
    const [pond, peer]: number[][] = [[], []];
    const count = runs * AGENTS_EACH_RUN;
    for (let number = 0; number < count; number++) {
      pond.push(
        await timeStart(ours, number, `${quote(`${ours.install}/bin/pond`)} new --title Idle`),
      );
      peer.push(
        await timeStart(theirs, number, `claude --bg --name Idle --worktree task${number} --`),
      );
    }
    await delay(SETTLE_MS);
    const daemon = (await ours.json(["daemon", "status"])).pid;
    printHeading("claude agents");
    printRow({
      work: "The first start",
      unit: "ms",
      pond: pond.slice(0, 1),
      peer: peer.slice(0, 1),
    });
    printRow({ work: "A later start", unit: "ms", pond: pond.slice(1), peer: peer.slice(1) });
    printRow({
      work: `All processes, with ${count} idle agents`,
      unit: "MB",
      pond: [proportionalMegabytes(familyOf(daemon))],
      peer: [proportionalMegabytes(supervised())],
    });
  } finally {
    // The supervisor replaces a process that ends before it does.
    for (let left; (left = supervised()).length > 0;) {
      await run("kill", ["-KILL", ...left.map(String)]).catch(() => {});
      await Promise.all(left.map((pid) => ended(pid)));
    }
    await Promise.all([ours.close(), theirs.close()]);
  }
}
