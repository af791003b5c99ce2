/** Sealed settings, with the real daemon and a real gnome-keyring. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { startKeyring } from "./support/keyring.ts";
import { linux, noticesOf, reopen, SAFE, setMode, valuesOf } from "./support/sealed.ts";
import { worldTest } from "./support/world.ts";

worldTest(
  "settings survive a restart, and any tampering reads as the safe values",
  linux,
  async (world, t) => {
    await startKeyring(world);
    const path = `${world.pondHome}/settings.sealed`;
    let owner = await reopen(world);
    assert.deepEqual([valuesOf(owner), noticesOf(owner)], [SAFE, []]);
    await setMode(world, owner, "accept-edits");
    const older = Deno.readFileSync(path);
    await owner.call("settings.assistiveGrants", { enabled: true });
    const good = Deno.readFileSync(path);
    assert.doesNotMatch(new TextDecoder().decode(good), /accept-edits/);

    world.env.POND_HOME = `${world.home}/other`;
    await setMode(world, await reopen(world), "accept-edits");
    await world.json(["daemon", "stop"]);
    const foreign = Deno.readFileSync(`${world.home}/other/settings.sealed`);
    world.env.POND_HOME = world.pondHome;

    for (
      const [name, tamper] of Object.entries({
        "edited": () => world.write(path, good.with(40, good[40] ^ 1)),
        "truncated": () => world.write(path, good.subarray(0, 30)),
        "replayed": () => world.write(path, older),
        "swapped in from another folder": () => world.write(path, foreign),
        "deleted": () => Deno.removeSync(path),
      })
    ) {
      await t.step(name, async () => {
        owner = await reopen(world, tamper);
        assert.deepEqual([valuesOf(owner), noticesOf(owner)], [SAFE, ["settings-rejected"]]);
      });
    }

    owner = await reopen(world, () => world.write(path, good));
    assert.deepEqual([valuesOf(owner), noticesOf(owner)], [{
      mode: "accept-edits",
      assistiveGrants: true,
    }, []]);
    owner = await reopen(world, () => world.write(path, older));
    await setMode(world, owner, "plan");
    owner = await reopen(world);
    assert.deepEqual([valuesOf(owner), noticesOf(owner)], [{ ...SAFE, mode: "plan" }, []]);
  },
);

for (const how of ["lock", "freeze"]) {
  worldTest(
    `a keyring that is out of use (${how}) neither hangs Pond nor costs settings`,
    linux,
    async (world) => {
      const keyring = await startKeyring(world);
      await setMode(world, await reopen(world), "plan");
      const good = Deno.readFileSync(`${world.pondHome}/settings.sealed`);

      let owner = await reopen(world, keyring[how]);
      assert.deepEqual([valuesOf(owner), noticesOf(owner)], [SAFE, ["settings-unavailable"]]);
      await owner.call("settings.assistiveGrants", { enabled: true });
      await owner.until(() => owner.state.assistiveGrants);
      assert.deepEqual(Deno.readFileSync(`${world.pondHome}/settings.sealed`), good);

      await keyring.unlock();
      await owner.call("settings.reload");
      await owner.until(() => owner.state.notices.length === 0);
      owner = await reopen(world);
      assert.deepEqual(valuesOf(owner), { mode: "plan", assistiveGrants: true });
    },
  );
}

worldTest(
  "with no keyring, settings last until the daemon stops, and it says so",
  linux,
  async (world) => {
    let owner = await reopen(world);
    await setMode(world, owner, "plan");
    await owner.until(() => valuesOf(owner).mode === "plan");
    assert.match(owner.state.notices[0].text, /only until Pond's daemon stops/);
    assert.ok(!existsSync(`${world.pondHome}/settings.sealed`));
    owner = await reopen(world);
    assert.deepEqual(valuesOf(owner), SAFE);
  },
);

worldTest(
  "a kill during saves keeps the last acknowledged settings or the next",
  linux,
  async (world) => {
    await startKeyring(world);
    const programs = Array.from(
      { length: 60 },
      (_, index) => world.write(`claudes/${index}`, "", 0o755),
    );
    let owner = await reopen(world);
    for (let round = 0; round < 4; round++) {
      const { pid } = await owner.call("daemon.status");
      const from = owner.messages.length;
      const batch = programs.slice(round * 15, round * 15 + 15);
      const saves = batch.map((path) =>
        owner.call("settings.claudePath", { path }).catch(() => {})
      );
      await saves[round * 2];
      Deno.kill(pid, "SIGKILL");
      await owner.until(() => owner.isClosed);
      const saved = owner.messages.slice(from).filter((message) => "result" in message).length;
      owner = await reopen(world);
      assert.deepEqual(noticesOf(owner), []);
      assert.ok(
        batch.slice(saved - 1, saved + 2).includes(owner.state.claudePath),
        owner.state.claudePath,
      );
    }
  },
);
