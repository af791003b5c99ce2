import assert from "node:assert/strict";
import { startKeyring } from "../support/keyring.ts";
import { linux } from "../support/sealed.ts";
import { worldTest } from "../support/world.ts";
import { openWindow } from "./browser.ts";

worldTest(
  "a lost key is replaced only from its sheet, and the file is kept",
  linux,
  async (world) => {
    await startKeyring(world);
    const path = world.write("pond/settings.sealed", "sealed under a key that is gone");
    const ui = await openWindow(world);
    await ui.button("Try the keyring again").waitFor();
    await ui.button("Review the key").click();
    await ui.page.getByText("you get a new Friends identity").waitFor();
    assert.match(Deno.readTextFileSync(path), /key that is gone/);
    await ui.page.locator(".grant[aria-disabled=false]").click();
    await ui.button("Review the key").waitFor({ state: "detached" });
    assert.match(Deno.readTextFileSync(`${path}.rejected`), /key that is gone/);
  },
);
