import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Changes } from "../../base/async/changes.ts";
import { isLooser, PERMISSION_MODES } from "./permission_modes.ts";
import { SealedStore } from "./sealed_store.ts";
import { Settings } from "./settings.ts";

async function withSettings({ isLocked }, body) {
  const folder = Deno.makeTempDirSync();
  const keyring = {
    isLocked,
    secret: null,
    read: () =>
      keyring.isLocked ? Promise.reject(new Error("locked")) : Promise.resolve(keyring.secret),
    write: (secret) => Promise.resolve(void (keyring.secret = secret)),
  };
  try {
    await body(
      new Settings(new SealedStore(`${folder}/sealed`, keyring), new Changes()),
      keyring,
      folder,
    );
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}

Deno.test("a setting that is turned off while it is being turned on ends up off", () =>
  withSettings({ isLocked: false }, async (settings) => {
    await Promise.all([settings.setAssistiveGrants(true), settings.setAssistiveGrants(false)]);
    assert.equal(settings.assistiveGrants, false);
  }));

Deno.test("a reload does not seal an older change over a newer one", () =>
  withSettings({ isLocked: true }, async (settings, keyring) => {
    await settings.setPermissionMode("/repo", "accept-edits");
    keyring.isLocked = false;
    await Promise.all([settings.reload(), settings.setPermissionMode("/repo", "plan")]);
    assert.deepEqual([settings.seal, settings.permissionMode("/repo")], ["sealed", "plan"]);
  }));

Deno.test("over any locks and restarts, a setting has its last value or a tighter one", async () => {
  const move = fc.constantFrom("lock", "unlock", "hide", "restart", "reload", ...PERMISSION_MODES);
  await fc.assert(
    fc.asyncProperty(fc.array(move, { maxLength: 14, size: "max" }), async (moves) => {
      const folder = Deno.makeTempDirSync();
      let [secret, is] = [null, "open"];
      const keyring = {
        read: () =>
          is === "locked"
            ? Promise.reject(new Error("locked"))
            : Promise.resolve(is === "hidden" ? null : secret),
        write(next) {
          assert.equal(is, "open", "it wrote where it could not read");
          return Promise.resolve(void (secret = next));
        },
      };
      const start = () => new Settings(new SealedStore(`${folder}/sealed`, keyring), new Changes());
      let settings = start();
      await settings.set("identity", "mine");
      let chosen = "manual";
      for (const move of [...moves, "unlock", "restart"]) {
        is = { lock: "locked", unlock: "open", hide: "hidden" }[move] ?? is;
        if (move === "restart") await (settings = start()).ready;
        if (move === "reload") await settings.reload();
        if (PERMISSION_MODES.includes(move)) {
          await settings.setPermissionMode("/", move);
          chosen = move;
          assert.equal(settings.permissionMode("/"), move);
        }
        const mode = settings.permissionMode("/");
        assert.ok(!isLooser(mode, chosen) || (mode === "manual" && settings.seal !== "sealed"));
      }
      assert.deepEqual([settings.seal, settings.get("identity")], ["sealed", "mine"]);
      Deno.removeSync(folder, { recursive: true });
    }),
    { seed: 16, numRuns: 60 },
  );
});

Deno.test("a forged list of withdrawals allows nothing", () =>
  withSettings({ isLocked: false }, async (settings, _, folder) => {
    settings.whenRejected("check", "off");
    await settings.keepManual("a");
    await settings.set("check", "off");
    const lines = [["manual:a"], ["check", "on"], ["assistive-grants", "on"], [7], "x", null];
    const text = lines.map((line) => JSON.stringify(line)).join("\n");
    Deno.writeTextFileSync(`${folder}/sealed.withdrawn`, text);
    await settings.reload();
    assert.deepEqual(
      [settings.isKeptManual("a"), settings.get("check"), settings.assistiveGrants],
      [true, "off", false],
    );
  }));

Deno.test("a mode chosen while the seal is shut does not reach an agent that is kept manual", () =>
  withSettings({ isLocked: false }, async (before, keyring, folder) => {
    await before.keepManual("friends");
    keyring.isLocked = true;
    const settings = new Settings(new SealedStore(`${folder}/sealed`, keyring), new Changes());
    await settings.setPermissionMode("/repo", "accept-edits");
    const modes = () => ["friends", "own"].map((id) => settings.modeFor({ id, repo: "/repo" }));
    assert.deepEqual(modes(), ["manual", "manual"]);
    keyring.isLocked = false;
    await settings.reload();
    assert.deepEqual(modes(), ["manual", "accept-edits"]);
  }));

Deno.test("what is tightened with the keyring locked outlasts several daemons", () =>
  withSettings({ isLocked: false }, async (first, keyring, folder) => {
    const start = () => new Settings(new SealedStore(`${folder}/sealed`, keyring), new Changes());
    await first.setAssistiveGrants(true);
    keyring.isLocked = true;
    await first.setPermissionMode("/repo", "plan");
    await start().setAssistiveGrants(false);
    keyring.isLocked = false;
    const last = start();
    await last.ready;
    assert.deepEqual([last.permissionMode("/repo"), last.assistiveGrants], ["plan", false]);
  }));

Deno.test("an agent's own mode is sealed, and its record can only tighten it", () =>
  withSettings({ isLocked: false }, async (settings, keyring, folder) => {
    const agents = ["careful", "allowed", "granted", "forged"].map((id) => ({ id, repo: "/repo" }));
    const modes = (from, mode) => agents.map((agent) => from.modeFor({ ...agent, mode })).join(" ");
    await settings.setAgentMode(agents[2], "auto", { isGranted: true });
    await settings.setPermissionMode("/repo", "auto");
    await settings.setAgentMode(agents[0], "manual", { isGranted: false });
    await settings.setAgentMode(agents[1], "auto", { isGranted: true });
    assert.equal(modes(settings, null), "manual auto auto auto");
    await settings.setPermissionMode("/repo", "manual");
    assert.equal(modes(settings, "auto"), "manual manual auto manual");
    assert.equal(modes(settings, "plan"), "plan plan plan plan");

    keyring.isLocked = true;
    const start = () => new Settings(new SealedStore(`${folder}/sealed`, keyring), new Changes());
    const shut = start();
    assert.equal(modes(shut, "auto"), "manual manual manual manual");
    await shut.setAgentMode(agents[2], "manual", { isGranted: true });
    keyring.isLocked = false;
    const next = start();
    await next.ready;
    assert.equal(modes(next, "auto"), "manual manual manual manual");
  }));

Deno.test("a seal that is shut or lost cannot tell that an agent is not contained", () =>
  withSettings({ isLocked: false }, async (first, keyring, folder) => {
    const known = (from) => ["in", "out", "new"].map((id) => from.isContained(id));
    async function start() {
      const settings = new Settings(new SealedStore(`${folder}/sealed`, keyring), new Changes());
      await settings.ready;
      return settings;
    }
    await first.setContained("in", true);
    await first.setContained("out", false);
    Deno.writeTextFileSync(`${folder}/sealed.withdrawn`, '["contained:in"]');
    assert.deepEqual(known(await start()), [true, false, false]);
    keyring.isLocked = true;
    assert.deepEqual(known(await start()), [null, null, null]);
    keyring.isLocked = false;
    Deno.removeSync(`${folder}/sealed`);
    await (await start()).setContained("new", false);
    assert.deepEqual(known(await start()), [null, null, false]);
  }));
