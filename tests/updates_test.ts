import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { HOUR_MS } from "../lib/base/async/clock.ts";
import { Changes } from "../lib/base/async/changes.ts";
import { LIBRARY } from "../lib/os/install/layout.ts";
import { launchService } from "../lib/os/process/launch_service.ts";
import { openDatabase } from "../lib/core/store/database.ts";
import { latestAddress } from "../lib/features/updates/release_file.ts";
import { Updates } from "../lib/features/updates/updates.ts";
import { VERSION } from "../lib/base/version.ts";
import { startKeyring } from "./support/keyring.ts";
import { PATIENCE_MS } from "./support/waiting.ts";
import { INSTALL, worldTest } from "./support/world.ts";
import { openWindow } from "./ui/browser.ts";

function startReleases(world) {
  const releases = { tag: "v99.0.0", requests: [] };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { method, url, headers } = request;
    releases.requests.push({ method, url, ...Object.fromEntries(headers) });
    return Response.json({ tag_name: releases.tag, name: "Outside words" });
  });
  world.onClose(() => server.shutdown());
  return Object.assign(releases, { url: `http://127.0.0.1:${server.addr.port}/latest` });
}

/** The built executables, in an install that has a release's file. */
function releaseInstall(world, latest) {
  const root = `${world.folder}/install`;
  // By another process: a child forked here meanwhile would keep Deno open for writing (ETXTBSY).
  execFileSync("cp", ["-R", `${INSTALL}/`, root]);
  world.write(`${root}/${LIBRARY}/release.json`, JSON.stringify({ latest }));
  return root;
}

const updateLine = ({ state }) => state.notices.find(({ id }) => id.startsWith("update-"));

worldTest("a release shows one line, from a check that only the owner turns on", {
  linuxOnly: "it needs a keyring of its own",
}, async (world, t) => {
  const releases = startReleases(world);
  world.install = releaseInstall(world, releases.url);
  await startKeyring(world);

  await t.step("the window shows it, until the switch is turned off", async () => {
    const { page } = await openWindow(world);
    const line = page.getByText(`Pond 99.0.0 is out, and you have ${VERSION}.`);
    await line.waitFor();
    await page.getByRole("button", { name: "Settings" }).click();
    await page.getByRole("switch", { name: "Check for updates", checked: true }).click();
    await line.waitFor({ state: "detached" });
    const [{ host: _, "accept-encoding": __, ...request }] = releases.requests;
    assert.deepEqual(request, {
      "method": "GET",
      "url": releases.url,
      "accept": "application/vnd.github+json",
      "accept-language": "*",
      "user-agent": "Pond",
    });
  });

  await t.step("removing Pond's files does not turn it on again", async () => {
    await world.json(["daemon", "stop"]);
    for (const file of ["settings.sealed", "state.db", "state.db-wal", "state.db-shm"]) {
      await Deno.remove(`${world.pondHome}/${file}`).catch(() => {});
    }
    const owner = await world.owner();
    await owner.call("settings.assistiveGrants", { enabled: true });
    await owner.until(() => owner.state.assistiveGrants);
    assert.equal(owner.state.updateCheck, "off");
    assert.equal(releases.requests.length, 1);

    await owner.call("settings.updateCheck", { enabled: true });
    const { id } = await owner.until(() => updateLine(owner));
    await owner.call("notice.dismiss", { id });
    await owner.until(() => !updateLine(owner));
    assert.equal(releases.requests.length, 2);
  });
});

worldTest("with no keyring to vouch for the switch, a release does not check", async (world) => {
  world.install = releaseInstall(world, startReleases(world).url);
  const owner = await world.owner();
  await owner.until(() => owner.state.notices.length > 0);
  assert.equal(owner.state.updateCheck, "off");
});

worldTest("only a release has an address, and it is HTTPS or on this computer", (world) => {
  assert.equal(latestAddress(world.folder), null);
  const read = (text) => {
    world.write(`${world.folder}/${LIBRARY}/release.json`, text);
    return latestAddress(world.folder);
  };
  assert.equal(read('{"latest":"https://example.invalid/a"}'), "https://example.invalid/a");
  for (const latest of ["http://example.invalid/a", "file:///a", "a", 1]) {
    assert.equal(read(JSON.stringify({ latest })), null);
  }
  assert.equal(read("{"), null);
});

worldTest("it asks once a day, across restarts, and only for an open window", async (world) => {
  const releases = startReleases(world);
  const database = openDatabase(":memory:");
  const timers = [];
  let now = Date.UTC(2027, 0);
  let hasWindow = false;
  const start = (address = releases.url, changes = new Changes()) =>
    new Updates({
      address,
      database,
      clock: { now: () => now, after: (ms, call) => (timers.push({ ms, call }), () => {}) },
      changes,
      isOn: () => true,
      hasWindow: () => hasWindow,
      launch: () =>
        launchService(
          { install: { bin: `${INSTALL}/bin` }, home: { root: world.pondHome } },
          "updates",
          world.env,
        ),
    });
  const requestsAfter = async (hours, updates) => {
    now += hours * HOUR_MS;
    await updates.checkIfDue();
    return releases.requests.length;
  };

  const changes = new Changes();
  const updates = start(releases.url, changes);
  assert.equal(await requestsAfter(0, updates), 0);
  hasWindow = true;
  const source = start(null);
  assert.equal(await requestsAfter(0, source), 0);
  assert.equal(source.state, "never");
  releases.tag = VERSION;
  assert.equal(await requestsAfter(0, updates), 1);
  assert.equal(updates.notice, null);
  assert.equal(await requestsAfter(23, start()), 1);

  // The window stays open, and nothing else happens.
  releases.tag = "v99.1.0";
  now += HOUR_MS;
  const [hourly] = timers;
  hourly.call();
  await changes.until(() => updates.notice !== null, { ms: PATIENCE_MS });
  assert.match(updates.notice.text, /^Pond 99.1.0 is out/);

  releases.tag = "nonsense";
  assert.equal(await requestsAfter(24, updates), 3);
  assert.equal(await requestsAfter(1, updates), 3);
  assert.match(start().notice.text, /^Pond 99.1.0 is out/);
});
