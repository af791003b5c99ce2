/** Keyrings that lock, stall, restart or hide the key, and a Pond folder that moves. */
import assert from "node:assert/strict";
import { startKeePassXC } from "./support/keepassxc.ts";
import { startKeyring } from "./support/keyring.ts";
import { linux, noticesOf, reopen, SAFE, setMode, valuesOf } from "./support/sealed.ts";
import { eventually } from "./support/waiting.ts";
import { facts, granted } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

const shows = (owner, ...ids) =>
  owner.until(() => String(noticesOf(owner)) === String(ids), `the bars ${ids}`).catch((error) => {
    throw new Error(`${error.message}; it shows ${JSON.stringify(owner.state.notices)}`);
  });

/** With no `settings.reload`, so that all that follows is the daemon's own doing. */
async function restart(world, meanwhile = () => {}) {
  await world.json(["daemon", "stop"]);
  await meanwhile();
  return world.owner();
}

function move(world, name) {
  const from = world.pondHome;
  Deno.renameSync(from, world.pondHome = world.env.POND_HOME = `${world.home}/${name}`);
}

for (const [name, start] of [["gnome-keyring", startKeyring], ["KeePassXC", startKeePassXC]]) {
  worldTest(`with ${name}`, linux, async (world, t) => {
    const keyring = await start(world);
    let owner = await reopen(world);
    await setMode(world, owner, "accept-edits");
    await owner.call("settings.assistiveGrants", { enabled: true });

    await t.step("a keyring that was restarted takes the next save", async () => {
      await keyring.stop();
      await keyring.start();
      await owner.call("settings.editor", { program: "/bin/true" });
      assert.deepEqual((await owner.call("state.watch")).notices, []);
    });

    await t.step("locked, the bar is true and a tightening outlasts a restart", async () => {
      await keyring.lock();
      await setMode(world, owner, "manual");
      await shows(owner, "settings-unavailable");
      assert.match(owner.state.notices[0].text, /stay in force/);
      assert.deepEqual(valuesOf(owner), { mode: "manual", assistiveGrants: true });

      owner = await restart(world);
      await shows(owner, "settings-unavailable");
      assert.match(owner.state.notices[0].text, /not in use/);
      assert.deepEqual(valuesOf(owner), SAFE);
      await keyring.unlock();
      await shows(owner, "settings-reset");
      assert.deepEqual(valuesOf(owner), { mode: "manual", assistiveGrants: true });
    });

    await t.step("a moved folder is offered its key, and takes it only on a click", async () => {
      await setMode(world, owner, "plan");
      const from = world.pondHome;
      owner = await restart(world, () => move(world, "moved"));
      const sheet = await owner.answer(null);
      assert.equal(facts(sheet)["Moved from"], from);
      assert.match(facts(sheet).Settings, /assistive-grants = on/);
      assert.deepEqual([valuesOf(owner), noticesOf(owner)], [SAFE, ["settings-moved"]]);
      await granted(owner, "settings.chooseKey");
      await shows(owner);

      owner = await restart(world, () => move(world, "pond"));
      await owner.answer("carry");
      await shows(owner);
      owner = await reopen(world);
      assert.deepEqual(valuesOf(owner), { mode: "plan", assistiveGrants: true });
    });
  });
}

worldTest(
  "a folder that moved with no note of its old path finds its key",
  linux,
  async (world) => {
    await startKeyring(world);
    await setMode(world, await reopen(world), "plan");
    const owner = await restart(world, () => {
      move(world, "moved");
      Deno.removeSync(`${world.pondHome}/settings.sealed.place`);
    });
    await owner.answer("carry");
    await owner.until(() => valuesOf(owner).mode === "plan");
  },
);

worldTest(
  "a stalled keyring holds up nothing else, and is used once it wakes",
  linux,
  async (world) => {
    const keyring = await startKeyring(world);
    await setMode(world, await reopen(world), "plan");
    const owner = await restart(world, keyring.freeze);
    await shows(owner, "settings-unavailable");
    const answered = [];
    const reload = owner.call("settings.reload").then(() => answered.push("reload"));
    for (const _ of [1, 2, 3]) {
      await owner.call("daemon.status").then(() => answered.push("status"));
    }
    await reload;
    assert.deepEqual(answered, ["status", "status", "status", "reload"]);
    keyring.thaw();
    await shows(owner);
    assert.equal(valuesOf(owner).mode, "plan");
  },
);

worldTest(
  "with KeePassXC, which asks about each client and has several databases",
  linux,
  async (world, t) => {
    const keyring = await startKeePassXC(world, { asks: true });
    const sealed = () => Deno.readFileSync(`${world.pondHome}/settings.sealed`);
    let owner = await reopen(world);
    await setMode(world, owner, "plan");

    await t.step("Pond waits for a slow answer, and is asked once", async () => {
      owner = await restart(world);
      await owner.until(() => /waiting for the keyring/.test(owner.state.notices[0]?.text));
      await keyring.allow();
      await shows(owner);
      for (const mode of ["accept-edits", "manual", "plan"]) {
        const before = sealed();
        await setMode(world, owner, mode);
        assert.notDeepEqual(sealed(), before);
      }
      assert.equal((await owner.call("doctor.facts")).hasKey, true);
    });

    await t.step("a key in a closed database is not replaced", async () => {
      const before = sealed();
      owner = await restart(world, () => keyring.closeAll().then(() => keyring.open("other")));
      await shows(owner, "settings-keyless");
      assert.equal(owner.state.notices[0].action, "retry-keyring");
      await owner.call("settings.assistiveGrants", { enabled: true });
      await Promise.all([owner.answer(null), owner.request("settings.chooseKey")]);
      assert.deepEqual(sealed(), before);
      await keyring.open("main");
      await keyring.allow();
      await shows(owner);
      assert.deepEqual(valuesOf(owner), { mode: "plan", assistiveGrants: true });
      // The change that waited is sealed just after the key is read.
      await eventually(() => String(sealed()) !== String(before));
    });

    await t.step("nor while Pond runs, until the owner chooses a new one", async () => {
      const before = sealed();
      await keyring.closeAll();
      await keyring.open("other");
      await setMode(world, owner, "manual");
      await shows(owner, "settings-keyless");
      assert.deepEqual(sealed(), before);
      assert.match((await granted(owner, "settings.chooseKey")).sheet.body, /are kept/);
      await shows(owner);
      assert.deepEqual(valuesOf(owner), { mode: "manual", assistiveGrants: true });
      assert.notDeepEqual(sealed(), before);
    });

    await t.step("two entries are named", async () => {
      await keyring.open("main");
      await owner.call("settings.reload");
      await owner.until(() => /two entries/.test(owner.state.notices[0]?.text));
    });
  },
);
