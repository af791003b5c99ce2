/** Opens 600 terminals, and fails if anything is left. Other tests must not share its process. */
// As in the daemon. Deno would otherwise open its signal sockets after the baseline is taken.
import "../../../os/platform/no_inspector.ts";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Script } from "./script.ts";

const FAULTS = [
  { file: "/no/such/program" },
  { file: "no-such-program" },
  { file: "/etc/passwd" },
  { cwd: "/no/such/folder" },
  { args: ["a\0b"] },
];

const descriptors = (): number => [...Deno.readDirSync("/dev/fd")].length;
const pids = new Set<number>();

async function run(n: number): Promise<void> {
  if (n % 6 === 5) {
    return assert.throws(() => new Script("", FAULTS[n % FAULTS.length]), /program|folder|NUL/);
  }
  const hungUp = n % 6 === 4;
  await using script = new Script(hungUp ? "read _" : `echo ${n}`);
  pids.add(script.terminal.pid);
  if (hungUp) return;
  await script.terminal.exited;
  assert.equal(script.terminal.text(), `${n}`);
}

await run(0);
const baseline = descriptors();
for (let n = 0; n < 600; n += 12) {
  await Promise.all(Array.from({ length: 12 }, (_, i) => run(n + i)));
}
assert.equal(descriptors(), baseline);
const processes = execFileSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], { encoding: "utf8" })
  .trim().split("\n").map((line) => line.trim().split(/ +/).map(Number));
assert.ok(processes.some(([pid]) => pid === Deno.pid));
assert.deepEqual(processes.filter(([pid, parent]) => parent === Deno.pid && pids.has(pid)), []);
