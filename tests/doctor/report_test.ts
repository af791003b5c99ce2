/** A failed start keeps its cause, and `pond doctor --report` passes on nothing private of it. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { publicLines } from "../../lib/apps/doctor/recent_faults.ts";
import { plain } from "../support/work.ts";
import { INSTALL, quote, worldTest } from "../support/world.ts";

worldTest("a failed start names its cause, in the message and the log", plain, async (world) => {
  const root = world.install = `${world.home}/install`;
  execFileSync("cp", ["-RL", INSTALL, root]);
  const said = `${root}/x: error while loading: libgone.so.1: cannot open shared object file`;
  const launcher = Deno.readTextFileSync(`${root}/bin/pond-ptyd`);
  for (const name of ["pond-ptyd", "pond-app"]) {
    world.write(`${root}/bin/${name}`, `#!/bin/sh\necho ${quote(said)} >&2; exit 127\n`, 0o755);
  }
  world.onClose(() => Deno.truncateSync(`${world.pondHome}/ptyd.log`));
  const env = { DISPLAY: ":none" };

  const open = async () => (await world.pond([], { env })).stderr;
  assert.ok((await open()).includes(`${said}". Pond's daemon did not start`));
  world.write(`${root}/bin/pond-ptyd`, launcher, 0o755);
  assert.ok((await open()).includes(`${said}". The window did not open`));

  const { stdout, stderr } = await world.pond(["doctor", "--report"]);
  assert.equal(stderr, "");
  for (const program of ["daemon", "window"]) {
    assert.match(stdout, RegExp(`starting the ${program}\nlibgone.so.1 cannot open`));
  }
  assert.match(stdout, /^build +[0-9a-f]{12}, \w+, Deno /m);
  assert.doesNotMatch(stdout, /User|\/tmp\//);
});

Deno.test("of a log, a report shows places in the code and nothing else", () => {
  const log = `2026-01-02T03:04:05.678Z TypeError during a background task
    at Agent.#save (file:///home/secret/pond/lib/pond/pond-ptyd.js:12:3)
    at file:///home/secret/my pond/pond.js:4:5
thread 'main' panicked at /home/secret/ext/node/ops.rs:7:1:
the secret prompt
/secret/repository: No space left on device`;
  assert.deepEqual(publicLines(log), [
    "2026-01-02T03:04:05.678Z TypeError during a background task",
    "    at Agent.#save pond-ptyd.js:12:3",
    "    at pond.js:4:5",
    "panicked at ops.rs:7",
    "  (left out)",
    "disk-full",
  ]);
});
