/** What `deno compile` could break and the other tests run from source, on the install under test. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { NOTIFIER_FLAG } from "../../lib/protocol/notifier.ts";
import { PATIENCE_MS } from "../support/waiting.ts";
import { INSTALL, PLAIN_SHELL, worldTest } from "../support/world.ts";
import { finish } from "./support.ts";

worldTest(
  "each service, and the notifier, loads its code and ends with its socket",
  async (world) => {
    const { stdout } = await world.pond(["service", "--help"]);
    const services = stdout.match(/pond service ([\w|]+)/)[1].split("|");
    assert.ok(services.includes("contained"));
    const runs = [...services.map((name) => ["pond", "service", name]), [
      "pond-app",
      NOTIFIER_FLAG,
    ]];
    for (const [program, ...args] of runs) {
      const stdio = ["ignore", "ignore", "pipe", "pipe"];
      const child = spawn(`${INSTALL}/bin/${program}`, args, {
        env: world.env,
        stdio,
        timeout: PATIENCE_MS,
      });
      child.stdio[3].destroy();
      const [errors, [code]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
      assert.equal(code, 0, `${args}: ${errors.join("")}`);
    }
  },
);

Deno.test("the limit on open files is raised where the runtime has left it low", async () => {
  const from = (name) => JSON.stringify(import.meta.resolve(`../../lib/os/platform/${name}.ts`));
  const code = `const { setrlimit } = Deno.dlopen((await import(${from("libc_path")})).LIBC_PATH, {
      setrlimit: { parameters: ["i32", "buffer"], result: "i32" },
    }).symbols;
    setrlimit(Deno.build.os === "darwin" ? 8 : 7, BigUint64Array.of(256n, 900n));
    await import(${from("more_files")});
    await new Deno.Command("/bin/sh", { args: ["-c", "ulimit -n"] }).spawn().status;`;
  assert.equal((await finish(Deno.execPath(), ["eval", "--no-config", code])).output, "900\n");
});

worldTest("an agent can open more files than launchd allows a job", {
  claude: `echo "files: $(ulimit -n)."; ${PLAIN_SHELL}`,
  install: INSTALL,
}, async (world) => {
  const args = ["-c", 'ulimit -S -n 256 && exec "$0" new --json', `${INSTALL}/bin/pond`];
  const { output } = await finish("/bin/sh", args, {
    cwd: world.repo,
    env: world.env,
    clearEnv: true,
  });
  const { id } = JSON.parse(output);
  await world.status(id, "idle");
  assert.ok((await world.screen(id)).match(/files: (\d+)\./)[1] > 256);
});
