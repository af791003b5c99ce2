/** Times a checkpoint of ten changed files beside `git status`, with git opened anew as the daemon does. */
import { systemClock } from "../../lib/base/async/clock.ts";
import { Git } from "../../lib/core/git/git.ts";
import { openWorktree } from "../../lib/core/git/worktree.ts";
import { History } from "../../lib/features/turns/history.ts";
import { importFiles, pathOf } from "./many_files.ts";
import { printHeading, printRow } from "./report.ts";
import { milliseconds } from "./statistics.ts";

const RUNS = 11;
const CHANGED = 10;
/** Git reads again any file that is as new as the index, by the second. */
const SETTLE_MS = 1100;
const TARGETS = new Map([[10_000, "under 100 ms"], [100_000, "a ratio of at most 2"]]);

const settle = () => new Promise((settled) => setTimeout(settled, SETTLE_MS));

printHeading("git status");
for (const files of Deno.args.length > 0 ? Deno.args.map(Number) : TARGETS.keys()) {
  const root = Deno.realPathSync(Deno.makeTempDirSync());
  const [repo, tree, scratch] = ["repo", "tree", "scratch"].map((name) => `${root}/${name}`);
  const env = { HOME: root };
  try {
    for (const folder of [repo, scratch]) Deno.mkdirSync(folder);
    const git = await Git.at(repo, env);
    await git.text(["init", "--quiet", "--initial-branch=main"]);
    await importFiles(git, files);
    const slow = { timeoutMs: 600_000 };
    await git.text(["worktree", "add", "--quiet", "-b", "work", tree], slow);
    const project = () => Git.at(repo, env);
    const worktree = async () => openWorktree(await project(), tree);
    const history = new History({
      ...{ id: "bench", clock: systemClock, scratch, project, worktree },
      conversation: () => crypto.randomUUID(),
      onLeftOut() {},
    });
    const status = () =>
      new Deno.Command("/usr/bin/git", {
        args: ["status", "--porcelain"],
        cwd: tree,
        env,
        clearEnv: true,
      })
        .output();
    await settle();
    await status();
    const first = await milliseconds(() => history.beforeTurn());

    const [ours, gits]: number[][] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      // One of them is a new file.
      for (let i = 0; i < CHANGED; i++) {
        const path = pathOf((run * CHANGED + i) * 7919 % files);
        Deno.writeTextFileSync(`${tree}/${path}${i ? "" : ".new"}`, `changed in ${run}, ${i}\n`);
      }
      gits.push(await milliseconds(status));
      ours.push(await milliseconds(() => history.beforeTurn()));
    }
    const work = `A checkpoint of ${files.toLocaleString("en")} files`;
    printRow({ work, unit: "ms", pond: ours, peer: gits, target: TARGETS.get(files) });
    printRow({ work: "  the first after a start", unit: "ms", pond: [first] });
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
}
