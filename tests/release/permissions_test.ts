/**
 * Each executable's own launcher and bundle, with a probe that tries what it should not be able to
 * do. A compiled executable takes no probe, so compile_test.ts checks that it has the same flags.
 */
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { PERMISSIONS } from "../../lib/os/install/permissions.ts";
import { Child } from "../relay/support/child.ts";
import { eventually } from "../support/waiting.ts";
import { BUNDLED, quote, ROOT, worldTest } from "../support/world.ts";
import { assertRelayServes, finish } from "./support.ts";

const PROBE = `--preload=${import.meta.dirname}/probe.js`;

function withProbe(world, name) {
  const root = `${world.folder}/probed`;
  const launcher = Deno.readTextFileSync(`${BUNDLED}/bin/${name}`)
    .replace(/^library=.*$/m, () => `library=${quote(`${BUNDLED}/lib/pond`)}`)
    .replace('/deno" run ', (start) => `${start}${quote(PROBE)} `);
  return world.write(`${root}/${name}`, launcher, 0o755);
}

const within = (world) => ({ env: world.env, clearEnv: true, cwd: world.repo });
const denied = (output) => output.match(/denied: (.*)\./)?.[1] ?? assert.fail(output);

worldTest("pond never has FFI, and has nothing once it has reached the daemon", async (world) => {
  const pond = async (...args) =>
    denied((await finish(withProbe(world, "pond"), args, within(world))).output);
  assert.equal(await pond("--version"), "ffi sys");
  assert.equal(await pond("list"), "env ffi net read run sys write");
});

worldTest("pond-ptyd has no network once it listens", async (world) => {
  const daemon = new Child(withProbe(world, "pond-ptyd"), within(world));
  await daemon.prints(/"ready":true/);
  await daemon.stop("SIGTERM");
  assert.equal(denied(daemon.output), "net");
});

worldTest("pond-app has no network, spawning or writing", async (world) => {
  const { output } = await finish(withProbe(world, "pond-app"), [], within(world));
  assert.equal(denied(output), "net run write");
});

worldTest(
  "pond-computer never spawns, and once it listens has no network or writing",
  async (world) => {
    const early = await finish(withProbe(world, "pond-computer"), ["--help"], within(world));
    assert.equal(denied(early.output), "run");

    // The executable serves only the user's real folder, so this is its code with the world's.
    await world.json(["list"]);
    const helper = new Child(Deno.execPath(), {
      ...within(world),
      env: { ...world.env, DENO_DIR: `${ROOT}/.tools/test-cache`, DENO_NO_UPDATE_CHECK: "1" },
      args: [
        ...[
          "run",
          "--quiet",
          "--no-check",
          "--node-modules-dir=manual",
          `--config=${ROOT}/deno.json`,
        ],
        ...[PROBE, ...PERMISSIONS["pond-computer"], `${ROOT}/tests/computer/support/helper.ts`],
        ...[world.pondHome, world.install],
      ],
    });
    // Once it serves, it hangs up on anyone who comes before the daemon.
    const socket = `${world.pondHome}/computer.sock`;
    await eventually(() =>
      helper.output || once(connect(socket).resume(), "end").then(() => true, () => false)
    );
    await helper.stop("SIGTERM");
    assert.equal(denied(helper.output), "net run write");
  },
);

worldTest("pond-relay has only the network and the environment once it listens", async (world) => {
  const program = withProbe(world, "pond-relay");
  const output = await assertRelayServes(program, `${world.folder}/relay`, within(world));
  assert.equal(denied(output), "ffi read run sys write");
});
