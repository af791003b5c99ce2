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
