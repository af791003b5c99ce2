import assert from "node:assert/strict";
import { Script } from "./testing/script.ts";

const SIGHUP = 1;

async function shell(command) {
  const { stdout } = await new Deno.Command("sh", { args: ["-c", command] }).output();
  return new TextDecoder().decode(stdout);
}

Deno.test("600 terminals, some failing to start, leave no descriptor or zombie", async () => {
  const descriptors = () => [...Deno.readDirSync("/dev/fd")].length;
  const pids = new Set();
  const run = async (n) => {
    const faults = [
      { file: "/no/such/program" },
      { file: "no-such-program" },
      { file: "/etc/passwd" },
      { cwd: "/no/such/folder" },
      { args: ["a\0b"] },
    ];
    if (n % 6 === 5) {
      return assert.throws(() => new Script("", faults[n % faults.length]), /program|folder|NUL/);
    }
    const hungUp = n % 6 === 4;
    await using script = new Script(hungUp ? "read _" : `echo ${n}`);
    pids.add(script.terminal.pid);
    if (hungUp) return;
    await script.terminal.exited;
    assert.equal(script.terminal.text(), `${n}`);
  };
  await run(0);
  const baseline = descriptors();
  for (let n = 0; n < 600; n += 12) {
    await Promise.all(Array.from({ length: 12 }, (_, i) => run(n + i)));
  }
  assert.equal(descriptors(), baseline);
  const children = (await shell("ps -A -o pid= -o ppid=")).trim().split("\n").map((line) =>
    line.trim().split(/ +/).map(Number)
  );
  assert.ok(children.some(([pid]) => pid === Deno.pid));
  assert.deepEqual(children.filter(([pid, parent]) => parent === Deno.pid && pids.has(pid)), []);
});

Deno.test("the last output is never lost", async () => {
  await Promise.all(Array.from({ length: 30 }, async (_, n) => {
    const count = 1 + n * 311;
    await using script = new Script(`exec seq 1 ${count}`);
    await script.terminal.exited;
    assert.ok(
      script.terminal.text(count) === Array.from({ length: count }, (_, i) => i + 1).join("\n"),
    );
  }));
});

for (const [does, command] of [["holds", "cat <&3"], ["floods", "yes"]]) {
  Deno.test(`it ends with its program although a leftover process ${does} the PTY`, async () => {
    // The leftover ignores the hang-up, and ends when its next read or write fails.
    await using script = new Script(`trap '' HUP; echo last; exec 3<&0; ${command} & exit 7`);
    assert.deepEqual(await script.terminal.exited, { code: 7, signal: 0 });
    if (does === "holds") assert.equal(script.terminal.text(), "last");
  });
}

Deno.test("a program that closes its terminal is not hung up on", async () => {
  await using script = new Script("exec <&- >&- 2>&-; sleep 0.2; exit 5");
  assert.deepEqual(await script.terminal.exited, { code: 5, signal: 0 });
});

Deno.test("dispose hangs up on a running program, and releases a blocked write", async () => {
  const script = new Script("stty raw -echo; echo ready; exec sleep 60");
  await script.shows("ready");
  const blocked = script.terminal.write(new Uint8Array(1024 * 1024));
  script.terminal.dispose();
  await blocked;
  assert.deepEqual(await script.terminal.exited, { code: 0, signal: SIGHUP });
});

Deno.test("no other child of the daemon inherits a PTY", async () => {
  const list = "ls /dev/fd/";
  const before = await shell(list);
  await using _script = new Script("read _");
  assert.equal(await shell(list), before);
});

Deno.test("the program gets its folder and its own environment only", async () => {
  await using script = new Script("", {
    file: "env",
    args: [],
    cwd: "/usr",
    env: { NAME: "Ann O'Neil é=" },
  });
  await script.terminal.exited;
  assert.deepEqual(script.terminal.text().split("\n").sort(), [
    "NAME=Ann O'Neil é=",
    "PWD=/usr",
    "TERM=xterm-256color",
  ]);
});
