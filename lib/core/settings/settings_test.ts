import assert from "node:assert/strict";
import { Changes } from "../../base/async/changes.ts";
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
    await body(new Settings(new SealedStore(`${folder}/sealed`, keyring), new Changes()), keyring);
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
