/**
 * Runs every test file in a process of its own. `deno test --parallel` runs them as threads of one,
 * where they share descriptors, and where each fork copies the memory of all.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, globSync, openSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fewAtOnce } from "../lib/base/async/few_at_once.ts";
import { ROOT } from "./packaging/run.ts";

/** The short unit tests come last, where they fill the gaps beside the last long ones. */
const FOLDERS = ["tests", "lib", "helper", "relay", "scripts", "ui"];
/** Tests spend a third of their time waiting, so a few more run at once than there are cores. */
const JOBS = Number(Deno.env.get("DENO_JOBS")) || availableParallelism() + 2;
const MAX_FILE_MS = 10 * 60_000;
const SUMMARY_LINES = 12;

interface Result {
  file: string;
  passed: boolean;
  output: string;
}

async function runFile(file: string): Promise<Result> {
  // Not a pipe, which a process that a test left behind would hold open.
  const log = await Deno.makeTempFile();
  const fd = openSync(log, "a");
  const child = spawn(Deno.execPath(), ["test", "--allow-all", "--no-check", file], {
    cwd: ROOT,
    stdio: ["ignore", fd, fd],
    timeout: MAX_FILE_MS,
    killSignal: "SIGKILL",
  });
  closeSync(fd);
  const [code, signal] = await once(child, "exit");
  const output = (await Deno.readTextFile(log)).trim() + (signal ? `\nerror: ${signal}` : "");
  await Deno.remove(log);
  console.log(`${output}\n`);
  return { file, passed: code === 0, output };
}

/** Each failed test's name, and the first lines of its error and their causes. */
function summaryOf({ file, output }: Result): string {
  const lines = output.split("\n").filter((line) =>
    / => \.|^error: |^Caused by: |^\s+at .*_test\.ts/.test(line)
  );
  return [`FAILED ${file}`, ...lines.slice(0, SUMMARY_LINES)].join("\n  ");
}

const files = FOLDERS.flatMap((folder) => globSync(`${folder}/**/*_test.ts`, { cwd: ROOT }).sort());
const results: Result[] = [];
await fewAtOnce(files, JOBS, async (file) => results.push(await runFile(file)));

const failures = results.filter(({ passed }) => !passed);
for (const { output } of failures) console.log(`${output}\n`);
for (const failure of failures) console.log(summaryOf(failure));
console.log(`${files.length - failures.length} of ${files.length} test files passed.`);
Deno.exit(failures.length > 0 ? 1 : 0);
