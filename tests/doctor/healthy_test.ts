/** The doctor on a desktop that has everything. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { visitDaemon } from "../../lib/apps/doctor/checks/daemon.ts";
import { checkDesktop } from "../../lib/apps/doctor/checks/desktop.ts";
import { checkKeyring } from "../../lib/apps/doctor/checks/trials.ts";
import { checkWebview } from "../../lib/apps/doctor/checks/webview.ts";
import { CLAUDE } from "../../lib/clis/claude/claude.ts";
import { homeAt } from "../../lib/os/home.ts";
import { spawnWithSocket } from "../../lib/os/process/spawn_with_socket.ts";
import { Connection } from "../../lib/protocol/connection.ts";
import { stageTest } from "../computer/support/stage.ts";
import { eventually } from "../support/waiting.ts";
import { CACHED_INSTALL } from "../support/cached_install.ts";
import { colour, drawn } from "../window/real_window.ts";

function keyringItems({ env }) {
  const search = "org.freedesktop.Secret.Service.SearchItems";
  const args = ["--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets"];
  return execFileSync("dbus-send", [...args, search, "dict:string:string:service,Pond"], { env })
    .toString().match(/object path .*/g);
}

/** The real pond-app, showing what the test's owner sees. */
async function showWindow({ world, owner, desktop }) {
  const socket = spawnWithSocket(`${CACHED_INSTALL}/bin/pond-app`, { env: world.env });
  world.onClose(() => socket.destroy());
  new Connection(socket, ({ command, args }) => owner.call(command, args));
  await drawn(desktop, "canvas");
}

stageTest("on a whole desktop", { claude: undefined }, async (stage, t) => {
  const { world, owner, keyring } = stage;
  const place = { root: CACHED_INSTALL, env: world.env };
  world.write(".config/gh/hosts.yml", "github.com:\n  oauth_token: made-up\n");

  await t.step("every check passes, and nothing is touched or left behind", async () => {
    const items = keyringItems(world);
    const { ok, checks } = await world.json(["doctor"]);
    assert.equal(ok, true);
    assert.deepEqual(checks.filter(({ status }) => status !== "ok").map(({ name }) => name), [
      "desktop",
    ]);
    assert.ok(checks.find(({ name }) => name === "claude").found.includes(CLAUDE.oldestVersion));
    assert.equal(items.length, 1);
    assert.deepEqual(keyringItems(world), items);
    await owner.call("settings.reload");
    assert.equal((await owner.call("doctor.facts")).computerUse, true);
    assert.equal(existsSync(`${world.folder}/helper.pid`), false, "pond-computer was started");
  });

  await t.step("a window of the doctor's own opens", async () => {
    assert.match((await checkWebview(place)).found, /opens and runs/);
  });

  const visit = await visitDaemon({ ...place, home: homeAt(world.pondHome) });
  world.onClose(() => visit.client.close());
  const form = await stage.form("form");
  const tryDesktop = async (grant) =>
    (await Promise.all([checkDesktop(visit, { isAsked: true }), owner.answer(grant)]))[0];

  await t.step("computer use is tested only after a click, and on no other app", async () => {
    assert.equal((await tryDesktop(null)).status, "skip");
    assert.equal(existsSync(`${world.folder}/helper.pid`), false, "pond-computer was started");
    assert.match((await tryDesktop("allow")).fix, /Pond's window is not on the screen/);
  });

  await t.step("computer use passes its suite on Pond's window", async () => {
    await showWindow(stage);
    // A page joins the accessibility bus in its own time.
    let last;
    await eventually(async () => (last = await tryDesktop("allow")).status === "ok")
      .catch(() => assert.fail(last.found));
    const [{ checks }] = await Promise.all([
      world.json(["doctor", "--desktop"]),
      owner.answer("allow"),
    ]);
    assert.equal(checks.at(-1).found, last.found);
  });

  await t.step("a rule that does not hold is named", async () => {
    await form.run("window.set_keep_above(True); window.maximize()");
    await eventually(() => stage.desktop.pointsOf(colour("canvas")).length < 50_000);
    assert.match(
      (await tryDesktop("allow")).found,
      /not true that .*raising gives it the keyboard/,
    );
  });

  await t.step("a keyring that never answers only warns", async () => {
    keyring.freeze();
    assert.equal((await checkKeyring(place)).status, "warn");
  });
});
