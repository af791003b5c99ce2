/** Times `pond new` beside `git worktree add`. docs/performance.md describes the method. */
import { median, milliseconds } from "./statistics.ts";
import { startPond } from "./terminals/pond.ts";
import { Workload } from "./terminals/workload.ts";

const FILES = 10_000;
const RUNS = 9;

using workload = new Workload();
Deno.writeTextFileSync(workload.program, "#!/bin/sh\nexec cat\n");
await using pond = await startPond(workload);
for (let file = 0; file < FILES; file++) {
  const folder = `${pond.repo}/folder-${file % 500}`;
  Deno.mkdirSync(folder, { recursive: true });
  Deno.writeTextFileSync(`${folder}/${file}.ts`, `export const value = ${file};\n`.repeat(80));
}
await pond.git("add", "--all");
await pond.git("-c", "gc.auto=0", "commit", "--quiet", "--message", "Fill");
await pond.git("gc", "--quiet");
await pond.open();

const [ours, gits]: number[][] = [[], []];
for (let run = 0; run < RUNS; run++) {
  const add = [
    "worktree",
    "add",
    "--quiet",
    "-b",
    `plain-${run}`,
    `${workload.folder}/plain-${run}`,
  ];
  gits.push(await milliseconds(() => pond.git(...add)));
  ours.push(await milliseconds(pond.open));
}
console.log(`A worktree of ${FILES} files, median of ${RUNS} runs`);
console.log(`  git worktree add: ${median(gits).toFixed(0)} ms`);
console.log(`  pond new: ${median(ours).toFixed(0)} ms`);
console.log(`  difference: ${(median(ours) - median(gits)).toFixed(0)} ms (target: at most 200)`);
