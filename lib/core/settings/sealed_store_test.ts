/** The moments of a save that a real kill hits only by luck. tests/ has the real keyring. */
import assert from "node:assert/strict";
import { SealedStore } from "./sealed_store.ts";

async function withStore(body) {
  const folder = Deno.makeTempDirSync();
  const keyring = {
    secret: null,
    /** Ends the save "before" or "after" the keyring takes the write. */
    cut: null,
    read: () => Promise.resolve(keyring.secret),
    write(secret) {
      if (keyring.cut !== "before") keyring.secret = secret;
      return keyring.cut ? Promise.reject(new Error("cut")) : Promise.resolve();
    },
  };
  const path = `${folder}/sealed`;
  const open = async () => {
    const store = new SealedStore(path, keyring);
    await store.load();
    return store;
  };
  const cutSave = async (cut, value) => {
    const store = await open();
    keyring.cut = cut;
    await assert.rejects(store.set("name", value));
    keyring.cut = null;
  };
  try {
    await body({ keyring, path, open, cutSave });
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}

Deno.test("saves cut short, one after another, keep the old value or the new", () =>
  withStore(async ({ open, cutSave }) => {
    for (
      const [cut, value, expected] of [["before", "a", undefined], ["after", "b", "b"], [
        "before",
        "c",
        "b",
      ], ["after", "d", "d"]]
    ) {
      await cutSave(cut, value);
      const store = await open();
      assert.deepEqual([store.state, store.get("name")], ["sealed", expected]);
    }
  }));

Deno.test("the file of a save that never took effect cannot be played in later", () =>
  withStore(async ({ path, open, cutSave }) => {
    await (await open()).set("name", "safe");
    await cutSave("before", "loose");
    const abandoned = Deno.readFileSync(`${path}.next`);
    await (await open()).set("name", "still safe");
    Deno.writeFileSync(path, abandoned);
    const store = await open();
    assert.deepEqual([store.state, store.get("name")], ["rejected", undefined]);
  }));

Deno.test("a newer format is left alone", () =>
  withStore(async ({ keyring, open }) => {
    keyring.secret = '{"format":2}';
    await assert.rejects((await open()).set("name", "x"), /newer Pond/);
    assert.equal(keyring.secret, '{"format":2}');
  }));
