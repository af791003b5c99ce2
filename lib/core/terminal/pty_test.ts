import assert from "node:assert/strict";
import { Script } from "./testing/script.ts";

const SIGHUP = 1;

async function shell(command) {
  const { stdout } = await new Deno.Command("sh", { args: ["-c", command] }).output();
  return new TextDecoder().decode(stdout);
}

Deno.test("600 terminals, some failing to start, leave no descriptor or zombie", async () => {
  const args = ["run", "--allow-all", "--no-check", `${import.meta.dirname}/testing/churn.ts`];
  const { success, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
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
