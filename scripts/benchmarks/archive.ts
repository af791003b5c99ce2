/** Archives and restores a large worktree, beside git's checkout of it. docs/performance.md has the method. */
import { existsSync } from "node:fs";
import { delay } from "../../lib/base/async/deadline.ts";
import { Git } from "../../lib/core/git/git.ts";
import { ECHOING, echoProbe } from "./echo.ts";
import { importFiles, pathOf } from "./many_files.ts";
import { chooseCases } from "./options.ts";
import { residentMegabytes } from "./processes.ts";
import { printHeading, printRow } from "./report.ts";
import { run } from "./run.ts";
import { milliseconds } from "./statistics.ts";
import { support } from "./support.ts";

const VERBS = ["archive", "restore"] as const;
const REMOVALS_AT_ONCE = 128;
/** How long the work has been going when another agent is resumed. */
const HEAD_START_MS = 300;
const MEMORY = { targetMegabytes: 150, withinSeconds: 30 };

const { runs, chosen } = chooseCases({ small: 10_000, large: 100_000 }, 3);
const { World } = await support("support/world.ts");
const { eventually } = await support("support/waiting.ts");

/** Some disks take a minute to remove them one by one. */
async function removeFiles(tree: string, count: number): Promise<void> {
  await Promise.all(Array.from({ length: REMOVALS_AT_ONCE }, async () => {
    while (count > 0) await Deno.remove(`${tree}/${pathOf(--count)}`);
  }));
}

for (const files of chosen) {
  const world = new World({ claude: ECHOING });
  try {
    const repo = world.makeRepo("code/large", { files: null });
    const git = await Git.at(repo, world.env);
    await importFiles(git, files);
    const owner = await world.owner();
    const make = (repo: string) => owner.call("agent.new", { repo });
    const probe = await echoProbe(owner, (await make(world.repo)).id);
    const [{ id, worktree }, other] = [await make(repo), await make(repo)];
    await owner.call("agent.stop", { id: other.id });
    let caller = owner;
    const act = (verb: string) => milliseconds(() => caller.call(`agent.${verb}`, { id }));
    const resume = async () => {
      const time = await milliseconds(() => caller.call("agent.resume", { id: other.id }));
      await caller.call("agent.stop", { id: other.id });
      return time;
    };

    const lists = () => ({
      times: [] as number[],
      echoes: [] as number[],
      resumes: [] as number[],
    });
    const figures = { archive: lists(), restore: lists() };
    const [checkouts, alone, slimming]: number[][] = [[], [], []];
    /** An archive's size is given once its files have gone. A restore before then has less to do. */
    const slimmed = () => milliseconds(() => owner.call("agent.disk", { id }));
    for (let round = 0; round < runs; round++) {
      Deno.writeTextFileSync(`${worktree}/${pathOf(round)}`, "edited\n");
      const plain = `${world.folder}/plain-${round}`;
      const add = ["worktree", "add", "--quiet", "--detach", plain];
      checkouts.push(await milliseconds(() => git.text(add)));
      await removeFiles(plain, files);
      // Files that the disk does not have yet are far cheaper to remove.
      await run("sync", []);
      for (const verb of VERBS) {
        const { result, echoes } = await probe.during(async () => {
          const time = await act(verb);
          if (verb === "archive") slimming.push(await slimmed() / 1000);
          return time;
        });
        figures[verb].times.push(result / 1000);
        figures[verb].echoes.push(Math.max(...echoes));
      }
    }

    // Only a daemon that runs from source can give this script a window, and that one is larger.
    await world.json(["daemon", "stop"]);
    await world.json(["list"]);
    caller = world.shell();
    await caller.call("agent.resume", { id });
    const archive = `${world.pondHome}/archive/${id}`;
    for (let round = 0; round < runs; round++) {
      alone.push(await resume());
      for (const verb of VERBS) {
        const [, time] = await Promise.all([act(verb), delay(HEAD_START_MS).then(resume)]);
        figures[verb].resumes.push(time);
        if (verb === "archive") await eventually(() => !existsSync(`${archive}/slimming`));
      }
    }
    const changed = await (await git.at(worktree)).list(["diff", "-z", "--name-only"]);
    if (changed.length !== runs) throw new Error("The worktree is not as it was.");

    printHeading("peer");
    for (const verb of VERBS) {
      const { times, echoes, resumes } = figures[verb];
      printRow({
        work: `To ${verb} ${files.toLocaleString("en")} files; git's checkout`,
        unit: "s",
        pond: times,
        peer: checkouts.map((time) => time / 1000),
        target: files < 100_000 ? "" : "a ratio of at most 2",
      });
      if (verb === "archive") {
        printRow({ work: "  then, until its space is back", unit: "s", pond: slimming });
      }
      printRow({ work: "  the slowest echo", unit: "ms", pond: echoes, target: "under 50" });
      const work = "  resuming another agent; the same alone";
      printRow({ work, unit: "ms", pond: resumes, peer: alone, target: "no wait" });
    }
    const { pid } = await world.json(["daemon", "status"]);
    let left = MEMORY.withinSeconds;
    while (left-- > 0 && await residentMegabytes(pid) >= MEMORY.targetMegabytes) await delay(1000);
    printRow({
      work: `The daemon's memory, within ${MEMORY.withinSeconds} s`,
      unit: "MB",
      pond: [await residentMegabytes(pid)],
      target: `under ${MEMORY.targetMegabytes}`,
    });
    for (const tree of [worktree, other.worktree]) await removeFiles(tree, files);
  } finally {
    await world.close();
  }
}
Deno.exit(0);
