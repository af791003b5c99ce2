import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { kernel } from "../lib/os/platform/kernel.ts";
import { ended, eventually } from "./support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "./support/world.ts";

const LINUX = { claude: PLAIN_SHELL, linuxOnly: "only there does the daemon adopt orphans" };

/** Whether the kernel would run a handler of the process for that signal. */
function handles(pid, number) {
  const [, mask] = /^SigCgt:\s*(\w+)/m.exec(Deno.readTextFileSync(`/proc/${pid}/status`));
  return Boolean(BigInt(`0x${mask}`) >> BigInt(number - 1) & 1n);
}

worldTest("the daemon and the signals and orphans that reach it", LINUX, async (world, t) => {
  const owner = await world.owner();
  const { pid } = await world.json(["daemon", "status"]);
  const { id } = await world.json(["new"]);
  const terminal = await owner.terminal(id);
  const shell = world.shell();

  await t.step("an orphan is adopted, and cleared away when it ends", async () => {
    for (const round of [1, 2]) {
      await owner.type(terminal, `(sleep 600 & echo "orphan${round}=$!.")\r`);
      const orphan = Number((await owner.sees(terminal, RegExp(`orphan${round}=(\\d+)\\.`)))[1]);
      await eventually(() => kernel.process(orphan).parent === pid);
      Deno.kill(orphan, "SIGKILL");
      await eventually(() => kernel.process(orphan) === null);
    }
  });

  for (const [name, number] of [["CHLD", 17], ["USR1", 10]]) {
    await t.step(`it answers all through an unpaced storm of SIG${name}`, async () => {
      const storm = spawn("/bin/sh", ["-c", `while kill -s ${name} ${pid}; do :; done`]);
      try {
        for (let count = 0; count < 3; count++) await world.json(["diff", id]);
        for (let count = 0; count < 500; count++) {
          assert.equal((await shell.call("agent.list")).length, 1);
        }
        // Whether a handler does harm is a matter of timing. With none, it never can.
        assert.ok(!handles(pid, number));
      } finally {
        storm.kill("SIGKILL");
      }
      await owner.type(terminal, `echo alive-$((${number} * 2))\r`);
      await owner.sees(terminal, RegExp(`alive-${number * 2}`));
    });
  }
});

worldTest("a crash leaves its cause in the log, and nothing that was printed", async (world) => {
  const under = ["/usr/bin/env", "DENO_V8_FLAGS=--max-old-space-size=100"];
  await world.startOwnedDaemon({ main: "crashing_daemon.ts", under });
  const { pid } = await world.json(["daemon", "status"]);
  Deno.kill(pid, "SIGALRM");
  await ended(pid);
  const log = `${world.pondHome}/ptyd.log`;
  assert.match(Deno.readTextFileSync(log), /out of memory/);
  assert.doesNotMatch(Deno.readTextFileSync(log), /a terminal's text/);
  Deno.removeSync(log);
});
