import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { PERMISSIONS } from "../../lib/os/install/permissions.ts";
import { SETUP_SLOT } from "../../lib/apps/window/bridge.ts";
import { eventually } from "../support/waiting.ts";
import { INSTALL, ROOT } from "../support/world.ts";
import { windowTest } from "./real_window.ts";

const WITH_SOCKET = ["ignore", "ignore", "pipe", "pipe"];

Deno.test("pond-app, started by hand, says to run pond", async () => {
  const { code, stderr } = await new Deno.Command(`${INSTALL}/bin/pond-app`).output();
  assert.equal(code, 1);
  assert.match(new TextDecoder().decode(stderr), /Run `pond`/);
});

windowTest("with no display, pond-app fails before it says anything", {}, async (world) => {
  const { DISPLAY: _, ...env } = world.env;
  const child = spawn(`${INSTALL}/bin/pond-app`, { env, stdio: WITH_SOCKET });
  const [[code], errors, said] = await Promise.all([
    once(child, "exit"),
    child.stderr.toArray(),
    child.stdio[3].toArray(),
  ]);
  assert.equal(code, 1);
  assert.match(errors.join(""), /cannot reach a display/);
  assert.deepEqual(said, []);
});

windowTest("even a page with no policy cannot navigate the window", {}, async (world) => {
  const requested = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    requested.push(new URL(request.url).pathname);
    return new Response("foreign");
  });
  world.onClose(() => server.shutdown());
  const origin = `http://127.0.0.1:${server.addr.port}`;
  // The requests that follow show that the server can be reached, and give a navigation its time.
  const page = world.write(
    "page.html",
    `${SETUP_SLOT}<script type="module">
    location.href = "${origin}/navigated";
    for (let i = 0; i < 10; i++) await fetch("${origin}/fetched", { mode: "no-cors" }).catch(() => {});
    await fetch("${origin}/done", { mode: "no-cors" });
  </script>`,
  );

  const flags = [...PERMISSIONS["pond-app"], "--no-check", `--config=${ROOT}/deno.json`];
  const child = spawn(Deno.execPath(), [
    "run",
    ...flags,
    `${import.meta.dirname}/show_page.ts`,
    page,
  ], {
    env: { ...world.env, DENO_DIR: `${ROOT}/.tools/test-cache`, DENO_NO_UPDATE_CHECK: "1" },
    stdio: WITH_SOCKET,
  });
  world.onClose(() => child.kill());
  await eventually(() => requested.includes("/done") || requested.includes("/navigated"));
  assert.ok(!requested.includes("/navigated"));

  child.stdio[3].destroy();
  assert.deepEqual(await once(child, "exit"), [0, null], "it exits when its socket closes");
});
