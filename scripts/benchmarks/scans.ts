/**
 * Marks and the Changes tab in large or busy repositories, beside git's own time for the same
 * work, with a key's echo meanwhile and the daemon's memory afterwards.
 */
import { delay } from "../../lib/base/async/deadline.ts";
import { denoFlags } from "../../lib/os/install/runtime.ts";
import { ECHOING, type EchoProbe, echoProbe } from "./echo.ts";
import { chooseCases } from "./options.ts";
import { residentMegabytes } from "./processes.ts";
import { printHeading, printRow } from "./report.ts";
import { run } from "./run.ts";
import { milliseconds } from "./statistics.ts";
import { support } from "./support.ts";

const AGENTS = 40;
/** For the scans of one step, and the rests after them, to end before the next. */
const SETTLE_MS = 2000;
const EDITS = 3;
/** The daemon gives back memory 20 seconds after a change. */
const MEMORY_WAIT_MS = 25_000;

const { World } = await support("support/world.ts");
type World = InstanceType<typeof World>;

/** Unlike `world.git`, it lets the echo probe run meanwhile. A conflict is no failure. */
async function git(world: World, cwd: string, args: string[], input = ""): Promise<string> {
  const options = { args, cwd, env: world.env, clearEnv: true };
  const child = new Deno.Command("/usr/bin/git", { ...options, stdin: "piped", stdout: "piped" })
    .spawn();
  const [{ code, stdout }] = await Promise.all([
    child.output(),
    new Blob([input]).stream().pipeTo(child.stdin),
  ]);
  if (code > 1) throw new Error(`git ${args[0]} failed.`);
  return new TextDecoder().decode(stdout).trim();
}

/** Also starts an agent to type into, in a small repository of its own. */
async function inWorld(job: (world: World, owner: World, probe: EchoProbe) => Promise<void>) {
  const world = new World({ claude: ECHOING });
  try {
    const v8 = denoFlags("pond-ptyd").find((flag) => flag.startsWith("--v8-flags="))!;
    await world.startOwnedDaemon({
      under: ["/usr/bin/env", v8.replace("--v8-flags", "DENO_V8_FLAGS")],
    });
    const owner = await world.owner();
    const { id } = await owner.call("agent.new", { repo: world.repo, title: "Echo" });
    await job(world, owner, await echoProbe(owner, id));
  } finally {
    await world.close();
  }
}

function printEcho(echoes: number[], besideGit?: number[]): void {
  const [pond, peer] = [[Math.max(...echoes)], besideGit && [Math.max(...besideGit)]];
  printRow({ work: "  the slowest echo meanwhile", unit: "ms", pond, peer, target: "at most 50" });
}

/** Agents share a line of one file in twos, so each conflicts with one other. */
function marks(runs: number): Promise<void> {
  const text = (agent: number, word: string) =>
    Array.from(
      { length: AGENTS * 5 },
      (_, line) => line === (agent >> 1) * 10 ? `${word} of ${agent}\n` : `line ${line}\n`,
    ).join("");
  return inWorld(async (world, owner, probe) => {
    const repo = world.makeRepo("code/busy", { files: { "shared.txt": text(-1, "") } });
    const elsewhere = owner.state.agents[0].id;
    const agents: { id: string; worktree: string }[] = [];
    while (agents.length < AGENTS) agents.push(await owner.call("agent.new", { repo }));
    for (const { id } of agents) await owner.status(id, "idle");
    await owner.call("marks.refresh");

    const edit = (index: number, word: string) =>
      world.write(`${agents[index].worktree}/shared.txt`, text(index, word));
    const commits: string[] = [];
    /** Git's least: a commit of each edited worktree, and one process for all of their merges. */
    async function byGit(edited: number): Promise<void> {
      for (let index = 0; index < edited; index++) {
        commits[index] = await git(world, agents[index].worktree, ["stash", "create"]);
      }
      const pairs = commits.slice(0, edited).flatMap((one, index) =>
        commits.slice(index + 1).map((other) => `${one} ${other}\n`)
      );
      await git(world, repo, ["merge-tree", "--stdin", "--name-only"], pairs.join(""));
    }
    async function refresh(id?: string): Promise<number> {
      const { result, echoes: meanwhile } = await probe.during(() =>
        milliseconds(() => owner.call("marks.refresh", { id }))
      );
      echoes.push(...meanwhile);
      const { agents: shown } = await owner.call("state.watch");
      for (const [index, { id }] of agents.entries()) {
        const { conflictsWith } = shown.find((agent: { id: string }) => agent.id === id).marks;
        if (conflictsWith.join() !== agents[index ^ 1].id) throw new Error("A mark is wrong.");
      }
      probe = await echoProbe(owner, elsewhere);
      return result;
    }

    const [all, allByGit, other, one, oneByGit, echoes]: number[][] = [[], [], [], [], [], []];
    for (let run = 0; run < runs; run++) {
      await delay(SETTLE_MS);
      agents.forEach((_, index) => edit(index, `run ${run}`));
      const whole = refresh();
      await delay(SETTLE_MS / 2);
      other.push(await milliseconds(() => owner.call("marks.refresh", { id: elsewhere })));
      all.push(await whole);
      allByGit.push(await milliseconds(() => byGit(AGENTS)));
      // A scan is followed by a rest as long as itself.
      await delay(all[run]);
      edit(0, `again in run ${run}`);
      one.push(await refresh(agents[0].id));
      oneByGit.push(await milliseconds(() => byGit(1)));
    }
    const work = `Marks for ${AGENTS} agents that edit one file`;
    printRow({ work, unit: "ms", pond: all, peer: allByGit, target: "at most 5,000" });
    printRow({ work: "  another repository's meanwhile", unit: "ms", pond: other });
    printRow({ work: "  after one more edit", unit: "ms", pond: one, peer: oneByGit });
    printEcho(echoes);
  });
}

function changes(runs: number, { folders, files }: { folders: number; files: number }) {
  const pathOf = (file: number) =>
    `part-${file % folders % 100}/folder-${file % folders}/${file}.ts`;
  return inWorld(async (world, owner, probe) => {
    const repo = world.makeRepo("code/large", { files: null });
    const text = "export const value = 1;\n";
    const stream = [
      `blob\nmark :1\ndata ${text.length}\n${text}`,
      "commit refs/heads/main\ncommitter B <b@example.invalid> 0 +0000\ndata 0\n",
      ...Array.from({ length: files }, (_, file) => `M 100644 :1 ${pathOf(file)}\n`),
    ];
    await git(world, repo, ["fast-import", "--quiet"], stream.join(""));
    const { id, worktree } = await owner.call("agent.new", { repo });
    await owner.status(id, "idle");
    await delay(SETTLE_MS);
    // Git reads again any file that is as new as the index, until this writes that anew.
    await git(world, worktree, ["status", "--porcelain"]);
    // Otherwise the kernel is still writing the checkout, on the threads that also carry an echo.
    await run("sync", []);

    const [edits, byGit]: number[][] = [[], []];
    const { result: opening, echoes } = await probe.during(async () => {
      const opening = await milliseconds(() => owner.call("review.watch", { id }));
      await delay(SETTLE_MS);
      for (let edit = 0; edit < runs * EDITS; edit++) {
        await delay(SETTLE_MS);
        const path = pathOf(edit * 7919 % files);
        const isShown = () =>
          owner.messages.findLast(({ review }: World) => review)?.review.files
            .some((file: { path: string }) => file.path === path);
        await Deno.writeTextFile(`${worktree}/${path}`, "edited\n");
        edits.push(await milliseconds(() => owner.until(isShown)));
      }
      return opening;
    });
    await delay(SETTLE_MS);
    const besideGit = await probe.during(async () => {
      for (let run = 0; run < runs * EDITS; run++) {
        byGit.push(
          await milliseconds(async () => {
            await git(world, worktree, ["ls-files", "--others", "--exclude-standard"]);
            await git(world, worktree, ["--no-optional-locks", "diff", "main"]);
          }),
        );
      }
    });
    const [inFolders, ofFiles] = [folders, files].map((count) => count.toLocaleString("en"));
    const work = `An edit shows: ${inFolders} folders, ${ofFiles} files`;
    printRow({ work, unit: "ms", pond: edits, peer: byGit, target: "under 1,000" });
    printRow({ work: "  opening Changes", unit: "ms", pond: [opening] });
    printEcho(echoes, besideGit.echoes);
    if (files < 100_000) return;
    const { pid } = await world.json(["daemon", "status"]);
    const printMemory = async (work: string, target?: string) =>
      printRow({ work, unit: "MB", pond: [await residentMegabytes(pid)], target });
    await printMemory("  the daemon's memory afterwards");
    await delay(MEMORY_WAIT_MS);
    await printMemory(`  the same, ${MEMORY_WAIT_MS / 1000} s later`, "under 150");
  });
}

const { runs, chosen } = chooseCases({
  marks,
  folders: (runs: number) => changes(runs, { folders: 10_000, files: 10_000 }),
  files: (runs: number) => changes(runs, { folders: 10_000, files: 100_000 }),
}, 3);
printHeading("git");
for (const measure of chosen) await measure(runs);
Deno.exit(0);
