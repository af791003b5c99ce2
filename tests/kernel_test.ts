/** Holds this system's back end to the suite that `pond doctor` runs. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { kernelFaults } from "../lib/apps/doctor/trials/kernel.ts";
import { kernel } from "../lib/os/platform/kernel.ts";
import { worldTest } from "./support/world.ts";

function subject(world) {
  const socket = `${world.folder}/peer.sock`;
  // A name that would shift every field of a carelessly read /proc/PID/stat.
  const program = `${world.folder}/a) R 1 1 (b`;
  // Not one of the system's programs, whose environment macOS hides.
  Deno.symlinkSync(Deno.execPath(), program);
  const code =
    `await (await Deno.connect({ transport: "unix", path: Deno.args[0] })).read(new Uint8Array(1))`;
  const env = { DENO_DIR: "/dev/null", DENO_NO_UPDATE_CHECK: "1" };
  return {
    socket,
    start: (options) =>
      spawn(program, ["eval", "--no-config", code, socket], {
        ...options,
        env: { ...env, ...options.env },
      }),
  };
}

worldTest("the kernel names a socket's peer, its ancestry and its environment", async (world) => {
  assert.deepEqual(await kernelFaults(kernel, subject(world)), []);
});

worldTest("a back end that reads the wrong bytes breaks every rule", async (world) => {
  const process = (pid) => ({
    pid: 1,
    parent: 1,
    session: 1,
    group: 1,
    started: -(pid !== Deno.pid),
  });
  const wrong = {
    peerOf: () => ({ uid: -1, process: process(1) }),
    process,
    pids: () => [1],
    environmentOf: () => [],
  };
  assert.equal((await kernelFaults(wrong, subject(world))).length, 10);
});
