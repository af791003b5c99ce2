import assert from "node:assert/strict";
import { SealedStore } from "../../../core/settings/sealed_store.ts";
import { SealedChoices } from "./record.ts";

Deno.test("choices that a locked keyring hid are not replaced once it opens", async () => {
  const folder = Deno.makeTempDirSync();
  let [secret, isLocked] = [null, false];
  const keyring = {
    read: () => isLocked ? Promise.reject(new Error("locked")) : Promise.resolve(secret),
    write: (next) => Promise.resolve(void (secret = next)),
  };
  async function start() {
    const store = new SealedStore(`${folder}/sealed`, keyring);
    await store.load();
    return [store, new SealedChoices(store, () => {})];
  }
  try {
    const [, before] = await start();
    await before.change((choices) => choices.sync.push("/repo"));

    isLocked = true;
    const [store, choices] = await start();
    await assert.rejects(
      choices.change((choices) => void (choices.reports = false), { isSafer: true }),
      ({ failure }) => failure.code === "friends-keyring",
    );
    isLocked = false;
    await store.load();
    await choices.sealPending();
    assert.deepEqual(choices.now.sync, ["/repo"]);
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
});

Deno.test("what was turned off while the keyring was locked stays off after a restart", async () => {
  const folder = Deno.makeTempDirSync();
  let [secret, isLocked] = [null, false];
  const keyring = {
    read: () => isLocked ? Promise.reject(new Error("locked")) : Promise.resolve(secret),
    write: (next) => Promise.resolve(void (secret = next)),
  };
  async function start() {
    const store = new SealedStore(`${folder}/sealed`, keyring);
    const choices = new SealedChoices(store, () => {});
    await store.load();
    return choices;
  }
  try {
    const before = await start();
    await before.change((choices) => Object.assign(choices, { on: true, taskKey: "key" }));
    for (const id of ["a", "b"]) {
      await before.changeGroup(id, (rules) => rules.agentsMayPost = true);
    }
    isLocked = true;
    await before.change((choices) => choices.on = false, { isSafer: true });
    await before.changeGroup("a", (rules) => rules.agentsMayPost = false, { isSafer: true });
    isLocked = false;
    const { on, reports, taskKey, groups: { a, b } } = (await start()).now;
    assert.deepEqual(
      [on, reports, taskKey, a.agentsMayPost, b.agentsMayPost],
      [false, true, "key", false, true],
    );
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
});
