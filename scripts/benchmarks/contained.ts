/** What Contained adds to a command, a start and a test suite. docs/performance.md describes the method. */
import { dirname } from "node:path";
import { writeSandboxFiles } from "../../lib/clis/claude/confinement.ts";
import { findBackEnd } from "../../lib/core/sandbox/probe.ts";
import { quote } from "../../lib/core/sandbox/shell.ts";
import { SteeringFiles } from "../../lib/core/worktrees/steering/files.ts";
import { openDecoyRoom } from "../../lib/features/contained/conformance.ts";
import { sandboxSystem } from "../../lib/os/platform/sandbox.ts";
import { chooseCases } from "./options.ts";
import { printHeading, printRow } from "./report.ts";
import { run } from "./run.ts";
import { median, milliseconds } from "./statistics.ts";
import { support } from "./support.ts";

const { INSTALL, PLAIN_SHELL, ROOT, World } = await support("support/world.ts");
const COMMANDS_EACH_RUN = 10;
/** Pond's own tests of what needs no daemon. */
const SUITE = ["lib/base/async", "lib/core/callers", "lib/core/git", "lib/core/sheets"];

/** In turns, so that a busy moment costs both alike. `time` is told whether to be contained. */
async function compare(
  { work, target, runs }: { work: string; target: string; runs: number },
  time: (isContained: boolean) => Promise<number>,
): Promise<void> {
  const [pond, peer]: number[][] = [[], []];
  // The first of each fills caches.
  for (let count = 0; count <= runs; count++) {
    const both = [await time(true), await time(false)];
    if (count > 0) [pond, peer].forEach((times, index) => times.push(both[index]));
  }
  const added = (median(pond) - median(peer)).toFixed(0);
  printRow({ work: `${work}: ${added} ms more`, unit: "ms", pond, peer, target });
}

/** Runs shell text as Claude Code does, on each back end. */
async function onEachBackEnd(work: string, target: string, runs: number, text: string) {
  for (const name of sandboxSystem.backEnds) {
    const backEnd = findBackEnd(name, Deno.env.toObject());
    if (!backEnd) continue;
    const folder = Deno.realPathSync(Deno.makeTempDirSync({ dir: "/tmp", prefix: "pond-" }));
    try {
      const steering = new SteeringFiles([]);
      await using decoys = await openDecoyRoom({ folder, root: INSTALL, backEnd, steering });
      const { room, login, project } = decoys;
      const alsoRead = [ROOT, dirname(Deno.execPath())];
      const mode = await room.enter({ env: login, signIn: [], bin: `${INSTALL}/bin`, alsoRead });
      writeSandboxFiles(folder, { login, hook: ["true"], ownServer: ["true"], mode });
      const saved = `${mode.cliTemp}/claude-0000-cwd`;
      const command = `${text} && pwd -P >| ${saved}`;
      await compare({ work: `${work}, ${name}`, target, runs }, async (isContained) => {
        const words = isContained ? quote(`${folder}/shell`, command) : command;
        const args = ["-c", `cd ${quote(project)} && ${words}`];
        const ms = await milliseconds(() => run("/bin/bash", args, { ...login, SHLVL: "1" }));
        Deno.removeSync(saved);
        return ms;
      });
    } finally {
      Deno.removeSync(folder, { recursive: true });
    }
  }
}

async function start(runs: number): Promise<void> {
  const world = new World({ claude: PLAIN_SHELL, install: INSTALL });
  const last = new Map<boolean, string>();
  try {
    await compare({ work: "pond new", target: "300 ms more", runs }, async (isContained) => {
      let id = "";
      const ms = await milliseconds(async () => {
        ({ id } = await world.json(["new", ...(isContained ? ["--contained"] : [])]));
      });
      await world.json(["stop", id]);
      last.set(isContained, id);
      return ms;
    });
    await compare({ work: "pond resume", target: "300 ms more", runs }, async (isContained) => {
      const ms = await milliseconds(() => world.json(["resume", last.get(isContained)]));
      await world.json(["stop", last.get(isContained)]);
      return ms;
    });
  } finally {
    await world.close();
  }
}

const tests = quote(
  Deno.execPath(),
  "test",
  "-A",
  "--no-check",
  "--node-modules-dir=manual",
  ...SUITE,
);
const { runs, chosen } = chooseCases({
  command: (runs: number) =>
    onEachBackEnd("A command", "30 ms more", runs * COMMANDS_EACH_RUN, "true"),
  start,
  suite: (runs: number) =>
    onEachBackEnd("A test suite", "1.05", runs, `cd ${quote(ROOT)} && ${tests} >/dev/null`),
}, 5);
printHeading("not contained");
for (const measure of chosen) await measure(runs);
